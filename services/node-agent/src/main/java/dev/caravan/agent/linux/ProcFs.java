package dev.caravan.agent.linux;

import dev.caravan.agent.driver.RunUsage;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** This class reads what /proc says of the machine and its processes. */
final class ProcFs {
    /** /proc counts processor time in hundredths of a second. */
    private static final Duration TICK = Duration.ofMillis(10);

    private static final Pattern VALUE = Pattern.compile("[\\s:=]+(.*)");
    private static final Pattern NUMBER = Pattern.compile("\\s*(\\d+)");
    private static final boolean LISTS_CHILDREN = Files.exists(Path.of("/proc/thread-self/children"));

    private ProcFs() {}

    static String architecture() {
        return System.getProperty("os.arch").replace("aarch64", "arm64");
    }

    static long uid() {
        return number(field("/proc/self/status", "Uid"));
    }

    /** Whether this process may make namespaces and mounts: root in a container often may not. */
    static boolean mayAdminister() {
        int sysAdmin = 21;
        return uid() == 0 && (capabilities() >> sysAdmin & 1) == 1;
    }

    static long capabilities() {
        return Long.parseUnsignedLong(field("/proc/self/status", "CapEff"), 16);
    }

    /** Empty if the file cannot be read, as when its process has gone. */
    static String read(Object file) {
        try {
            return new String(Files.readAllBytes(Path.of(file.toString())), StandardCharsets.UTF_8);
        } catch (IOException e) {
            return "";
        }
    }

    /** What follows a name at the start of a line, as in {@code MemTotal: 4 kB} or {@code ID=debian}. */
    static String field(Object file, String name) {
        return read(file)
                .lines()
                .filter(line -> line.startsWith(name))
                .map(line -> VALUE.matcher(line).region(name.length(), line.length()))
                .filter(Matcher::matches)
                .map(value -> value.group(1))
                .findFirst()
                .orElse("");
    }

    /** The digits that a text starts with, or 0. */
    static long number(String text) {
        Matcher number = NUMBER.matcher(text);
        return number.lookingAt() ? Long.parseLong(number.group(1)) : 0;
    }

    /** The sum over a supervisor's descendants, with the time of those that have been reaped. */
    static RunUsage usageBelow(long supervisor) {
        return descendants(supervisor).map(ProcFs::usage).reduce(RunUsage.NONE, RunUsage::plus);
    }

    /** The JDK reads every process of the machine to find them, which for all of a node's tasks takes seconds. */
    private static Stream<Long> descendants(long pid) {
        if (!LISTS_CHILDREN) {
            return ProcessHandle.of(pid).stream()
                    .flatMap(ProcessHandle::descendants)
                    .map(ProcessHandle::pid);
        }
        var found = new LinkedHashSet<Long>();
        for (var waiting = new ArrayDeque<>(List.of(pid)); !waiting.isEmpty(); ) {
            children(waiting.remove()).filter(found::add).forEach(waiting::add);
        }
        return found.stream();
    }

    /** Each thread has children of its own. */
    private static Stream<Long> children(long pid) {
        File[] threads = new File("/proc/" + pid + "/task").listFiles();
        return Stream.ofNullable(threads)
                .flatMap(Arrays::stream)
                .flatMap(thread -> NUMBER.matcher(read(thread + "/children")).results())
                .map(child -> Long.valueOf(child.group(1)));
    }

    /** Kills the processes whose environment holds all of these variables. */
    static void killMarked(List<String> variables) {
        ProcessHandle.allProcesses()
                .filter(process -> List.of(
                                read("/proc/" + process.pid() + "/environ").split("\0", -1))
                        .containsAll(variables))
                .forEach(ProcessHandle::destroyForcibly);
    }

    private static RunUsage usage(long pid) {
        String stat = read("/proc/" + pid + "/stat");
        // The fields after the name, which may itself hold spaces and brackets.
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
        if (fields.length < 15) {
            return RunUsage.NONE;
        }
        return new RunUsage(
                number(field("/proc/" + pid + "/status", "VmRSS")) << 10,
                TICK.multipliedBy(number(fields[11]) + number(fields[13])),
                TICK.multipliedBy(number(fields[12]) + number(fields[14])));
    }
}
