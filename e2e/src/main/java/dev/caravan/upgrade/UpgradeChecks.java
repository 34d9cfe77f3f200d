package dev.caravan.upgrade;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;

/** These checks end an upgrade run at the first thing that is wrong, with a sentence that says what. */
final class UpgradeChecks {
    interface Check {
        void run() throws IOException, InterruptedException;
    }

    static final class Failed extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Failed(String finding) {
            super(finding);
        }
    }

    private static final Duration PATIENCE = Duration.ofMinutes(4);
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private UpgradeChecks() {}

    static void require(boolean holds, String finding) {
        if (!holds) {
            throw new Failed(finding);
        }
    }

    static void eventually(Check check) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            try {
                check.run();
                return;
            } catch (Failed | IOException notYet) {
                if (Instant.now().isAfter(deadline)) {
                    throw notYet;
                }
                Thread.sleep(INTERVAL);
            }
        }
    }

    static void throughout(Duration period, Check check) throws IOException, InterruptedException {
        for (Instant end = Instant.now().plus(period); Instant.now().isBefore(end); Thread.sleep(INTERVAL)) {
            check.run();
        }
    }
}
