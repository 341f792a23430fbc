package dev.escapement.report;

import java.io.IOException;
import java.nio.file.Path;

/** A part of the report. */
interface Section {
    double expectedSeconds();

    /** Measures, saves the raw results in the directory, and adds to the page. */
    void write(Page page, Path directory, Progress progress) throws IOException, InterruptedException;
}
