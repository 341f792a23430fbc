package dev.escapement.host.jni;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Loads the library, once, when it is first needed. */
public final class NativeLibrary {
    private static final String LIBRARY_PROPERTY = "escapement.native.library";
    private static final String DIRECTORY_PROPERTY = "escapement.native.tmpdir";
    private static final String FILE_NAME = "libescapement.so";

    private static final @Nullable String OBSTACLE = load();

    private NativeLibrary() {}

    /** Why the library cannot be used, with the cure; empty if it is loaded. */
    public static Optional<String> obstacle() {
        return Optional.ofNullable(OBSTACLE);
    }

    private static @Nullable String load() {
        String system = System.getProperty("os.name");
        if (!"Linux".equals(system)) {
            return "The native library needs Linux, and this is " + system + ". Use WaitStrategy.busySpin() here.";
        }
        String preinstalled = System.getProperty(LIBRARY_PROPERTY);
        try {
            if (preinstalled != null) {
                loadFile(Path.of(preinstalled));
            } else if (!loadFromJar()) {
                return "This build of scheduler-native has no library for " + System.getProperty("os.arch")
                        + ". Build it with gcc on x86-64 or aarch64 Linux, or name a library with -D" + LIBRARY_PROPERTY
                        + ".";
            }
            return NativeCalls.interfaceVersion() == NativeCalls.INTERFACE_VERSION
                    ? null
                    : "The native library is from another release. Install the one from this jar.";
        } catch (IllegalCallerException denied) {
            return "The JVM denies native access. Start it with --enable-native-access="
                    + requireNonNullElse(NativeLibrary.class.getModule().getName(), "ALL-UNNAMED") + ".";
        } catch (IOException | LinkageError | RuntimeException e) {
            return "The native library could not be loaded (" + e + "). "
                    + (preinstalled != null
                            ? "Correct -D" + LIBRARY_PROPERTY + "."
                            : "If the temporary directory is read-only or noexec, name another with -D"
                                    + DIRECTORY_PROPERTY + ", or install the library and name it with -D"
                                    + LIBRARY_PROPERTY + ".");
        }
    }

    private static boolean loadFromJar() throws IOException {
        String machine = System.getProperty("os.arch").replace("amd64", "x86_64");
        try (InputStream packed = NativeLibrary.class.getResourceAsStream("linux-" + machine + "/" + FILE_NAME)) {
            if (packed == null) {
                return false;
            }
            // A fresh directory that only this user can enter, so nobody can plant a library in it.
            Path parent = Path.of(System.getProperty(DIRECTORY_PROPERTY, System.getProperty("java.io.tmpdir")));
            Path file = Files.createTempDirectory(parent, "escapement-").resolve(FILE_NAME);
            try {
                Files.copy(packed, file);
                loadFile(file);
                return true;
            } finally {
                Files.deleteIfExists(file);
                Files.delete(requireNonNull(file.getParent()));
            }
        }
    }

    @SuppressWarnings("restricted")
    private static void loadFile(Path file) {
        System.load(file.toAbsolutePath().toString());
    }
}
