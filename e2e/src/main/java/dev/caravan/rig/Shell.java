package dev.caravan.rig;

import java.io.IOException;

/** The shell runs the commands that make and break networks and disks. */
public final class Shell {
    private Shell() {}

    public static void run(String script) throws IOException, InterruptedException {
        int status = new ProcessBuilder("sh", "-ec", script).inheritIO().start().waitFor();
        if (status != 0) {
            throw new IOException("exit status " + status + " from: " + script);
        }
    }
}
