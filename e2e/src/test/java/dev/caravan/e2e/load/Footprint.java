package dev.caravan.e2e.load;

import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What one part takes of the machine. */
public record Footprint(long pid) {
    public static Footprint of(LocalCluster cluster, Part part) {
        return new Footprint(cluster.process(part).orElseThrow().pid());
    }

    long residentMb() throws IOException {
        return status("VmRSS") / 1024;
    }

    long peakResidentMb() throws IOException {
        return status("VmHWM") / 1024;
    }

    long threads() throws IOException {
        return status("Threads");
    }

    long openFiles() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("/proc/" + pid + "/fd"))) {
            return files.count();
        }
    }

    /** Of a JVM, which collects its garbage to answer. */
    public long liveHeapMb() throws IOException, InterruptedException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process histogram = new ProcessBuilder(jcmd, Long.toString(pid), "GC.class_histogram").start();
        String classes = new String(histogram.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        histogram.waitFor();
        return number("Total\\s+\\d+\\s+(\\d+)", classes) >> 20;
    }

    private long status(String name) throws IOException {
        return number(name + ":\\s+(\\d+)", Files.readString(Path.of("/proc/" + pid + "/status")));
    }

    private static long number(String pattern, String text) {
        return Long.parseLong(Pattern.compile(pattern)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }
}
