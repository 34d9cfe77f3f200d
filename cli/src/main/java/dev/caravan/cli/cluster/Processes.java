package dev.caravan.cli.cluster;

import com.sun.security.auth.module.UnixSystem;
import dev.caravan.cli.failure.CommandFailure;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** These functions run, identify and signal Linux processes, whether or not they are this JVM's children. */
final class Processes {
    private Processes() {}

    static boolean isRoot() {
        return new UnixSystem().getUid() == 0;
    }

    /** Runs a short command and returns its output. */
    static String run(List<String> command) throws IOException, InterruptedException {
        return runIn(Path.of("."), command);
    }

    static String runIn(Path folder, List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new CommandFailure(String.join(" ", command) + " failed:\n" + output.strip());
        }
        return output;
    }

    /**
     * Tells a running process from any other that has had or will have its id: the boot, and the tick at which it
     * started. Empty once it has exited, even if nobody has collected it yet.
     */
    static Optional<String> identity(long pid) {
        try {
            String stat = Files.readString(Path.of("/proc/" + pid + "/stat"), StandardCharsets.ISO_8859_1);
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            // The first thread can be a zombie while others still hold the sockets.
            if (fields[0].equals("Z") && fields[17].equals("1")) {
                return Optional.empty();
            }
            String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id"));
            return Optional.of(boot.strip() + "/" + fields[19]);
        } catch (IOException | IndexOutOfBoundsException e) {
            return Optional.empty();
        }
    }

    /** The entries of its environment; none if it is another user's, or gone. */
    static List<String> environment(ProcessHandle process) {
        try {
            byte[] entries = Files.readAllBytes(Path.of("/proc/" + process.pid() + "/environ"));
            return List.of(new String(entries, StandardCharsets.UTF_8).split("\0"));
        } catch (IOException e) {
            return List.of();
        }
    }

    /** The JDK can send only TERM and KILL. */
    static void signal(ProcessHandle process, String signal) throws IOException, InterruptedException {
        new ProcessBuilder("/bin/sh", "-c", "kill -s \"$0\" \"$1\"", signal, Long.toString(process.pid()))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor();
    }

    /** Waits for them all to exit, and kills those that take longer than the grace. */
    static void awaitOrKill(Collection<ProcessHandle> processes, Duration grace) throws InterruptedException {
        long start = System.nanoTime();
        for (ProcessHandle process : processes) {
            while (process.isAlive() && identity(process.pid()).isPresent()) {
                if (System.nanoTime() - start >= grace.toNanos() && !process.destroyForcibly()) {
                    break;
                }
                Thread.sleep(10);
            }
        }
    }
}
