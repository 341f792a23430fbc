package dev.escapement.timer.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where this process's CPU controller is.
 *
 * @param directories its own, then each ancestor's that can be seen
 */
public record CpuCgroup(boolean v2, List<String> directories) {
    private static final Pattern OCTAL_ESCAPE = Pattern.compile("\\\\([0-7]{3})");

    /** {@code lines} reads a file by its absolute path, and gives none if it cannot. */
    public static Optional<CpuCgroup> find(Function<String, List<String>> lines) {
        List<String[]> groups = lines.apply("/proc/self/cgroup").stream()
                .map(line -> line.split(":", 3))
                .filter(parts -> parts.length == 3)
                .toList();
        // A hybrid host lists a v2 group too, but the controller is on v1 if any v1 line names it.
        return groups.stream()
                .filter(group -> namesCpu(group[1]))
                .findFirst()
                .or(() -> groups.stream().filter(group -> group[1].isEmpty()).findFirst())
                .flatMap(group -> locate(lines.apply("/proc/self/mountinfo"), group[1].isEmpty(), group[2]));
    }

    private static Optional<CpuCgroup> locate(List<String> mounts, boolean v2, String path) {
        for (String line : mounts) {
            List<String> fields = List.of(line.split(" ", -1));
            int dash = fields.indexOf("-");
            if (dash < 5 || dash + 3 >= fields.size()) {
                continue;
            }
            boolean wanted = v2
                    ? fields.get(dash + 1).equals("cgroup2")
                    : fields.get(dash + 1).equals("cgroup") && namesCpu(fields.get(dash + 3));
            String mountRoot = unescape(fields.get(3)).replaceFirst("/$", "");
            if (wanted && (path + "/").startsWith(mountRoot + "/") && !path.contains("/..")) {
                List<String> directories = new ArrayList<>(List.of(unescape(fields.get(4))));
                for (String name : path.substring(mountRoot.length()).split("/", -1)) {
                    if (!name.isEmpty()) {
                        directories.add(0, directories.get(0) + "/" + name);
                    }
                }
                return Optional.of(new CpuCgroup(v2, directories));
            }
        }
        return Optional.empty();
    }

    private static boolean namesCpu(String controllers) {
        return List.of(controllers.split(",", -1)).contains("cpu");
    }

    /** The kernel writes a space, tab, newline or backslash in a path as three octal digits. */
    private static String unescape(String field) {
        return OCTAL_ESCAPE
                .matcher(field)
                .replaceAll(
                        escape -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 8))));
    }
}
