package dev.escapement.host;

import static java.util.Objects.requireNonNullElse;

import java.util.NavigableSet;
import java.util.Optional;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The kernel's notation for sets of CPUs or nodes, such as {@code 0-2,4}. */
final class CpuList {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,4})(?:-(\\d{1,4}))?");

    private CpuList() {}

    /** Empty if the text is not such a list. */
    static Optional<SortedSet<Integer>> parse(String text) {
        NavigableSet<Integer> numbers = new TreeSet<>();
        String list = text.strip();
        if (list.isEmpty() || list.equals("(null)")) {
            return Optional.of(numbers);
        }
        for (String part : list.split(",", -1)) {
            Matcher range = RANGE.matcher(part);
            if (!range.matches()) {
                return Optional.empty();
            }
            IntStream.rangeClosed(
                            Integer.parseInt(range.group(1)),
                            Integer.parseInt(requireNonNullElse(range.group(2), range.group(1))))
                    .forEach(numbers::add);
        }
        return Optional.of(numbers);
    }

    static String format(SortedSet<Integer> numbers) {
        StringJoiner text = new StringJoiner(",").setEmptyValue("none");
        for (int first : numbers) {
            if (!numbers.contains(first - 1)) {
                int last = first;
                while (numbers.contains(last + 1)) {
                    last++;
                }
                text.add(last == first ? String.valueOf(first) : first + "-" + last);
            }
        }
        return text.toString();
    }
}
