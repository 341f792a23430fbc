package dev.escapement.timer.late;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A running total in a file of the kernel's. It is read many times a second, so it makes no garbage. Not thread-safe. */
final class KernelCounter implements AutoCloseable {
    private final byte[] text = new byte[1_024];
    private final byte[] label;
    private @Nullable RandomAccessFile file;
    private long value;

    /** The number is the one after the first {@code label}. A file that is missing gives zero. */
    KernelCounter(@Nullable Path path, String label) {
        this.label = label.getBytes(StandardCharsets.US_ASCII);
        try {
            file = path == null ? null : new RandomAccessFile(path.toFile(), "r");
        } catch (IOException | SecurityException noEvidence) {
            file = null;
        }
    }

    /** If it can no longer be read, as when its thread has ended, it keeps its last value. */
    long read() {
        int length = fill();
        for (int at = label.length; at < length; at++) {
            if (Arrays.equals(text, at - label.length, at, label, 0, label.length)) {
                value = 0;
                for (int digit = at; digit < length && text[digit] >= '0' && text[digit] <= '9'; digit++) {
                    value = 10 * value + text[digit] - '0';
                }
                break;
            }
        }
        return value;
    }

    private int fill() {
        try {
            if (file != null) {
                file.seek(0);
                return file.read(text);
            }
        } catch (IOException gone) {
            close();
        }
        return 0;
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException onlyRead) {
            // Nothing is lost.
        }
        file = null;
    }
}
