package dev.caravan.agent.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * This class runs the image pulls that are under way. Tasks that want one image with the same credentials share a pull,
 * each under its own time limit, and it is given up when the last of them has left.
 */
final class ImagePulls {
    /** A task keeps few events, so each report waits twice as long as the last, up to this. */
    private static final Duration RAREST_REPORT = Duration.ofMinutes(2);

    private record Key(String reference, RegistryCredentials credentials) {}

    private final EngineClient engine;
    private final OwnImages own;
    private final Duration silenceLimit;
    private final Duration firstReport;
    private final Map<Key, Pull> underWay = new HashMap<>();

    ImagePulls(EngineClient engine, OwnImages own, Duration silenceLimit, Duration firstReport) {
        this.engine = engine;
        this.own = own;
        this.silenceLimit = silenceLimit;
        this.firstReport = firstReport;
    }

    void pull(ImageName image, RegistryCredentials credentials, Duration timeout, Consumer<String> progress)
            throws IOException, InterruptedException {
        Pull pull = join(new Key(image.reference(), credentials));
        try {
            await(pull, timeout, state -> progress.accept("Downloading image " + image + ": " + state));
            if (pull.progress.hasLayers()) {
                progress.accept("Downloaded image " + image + ": " + pull.progress.describe());
            }
        } finally {
            leave(pull);
        }
    }

    private void await(Pull pull, Duration timeout, Consumer<String> report) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(timeout);
        Duration pause = firstReport;
        Instant nextReport = Instant.now().plus(pause);
        while (!pull.isDoneBy(Collections.min(List.of(deadline, nextReport, pull.heard.plus(silenceLimit))))) {
            Instant now = Instant.now();
            if (!now.isBefore(deadline)) {
                throw new IOException("not done within image_pull_timeout (" + pull.progress.describe() + ")");
            }
            if (!now.isBefore(pull.heard.plus(silenceLimit))) {
                throw new IOException("no progress within caravan.node.docker.pull-activity-timeout ("
                        + pull.progress.describe() + ")");
            }
            if (!now.isBefore(nextReport)) {
                report.accept(pull.progress.describe());
                pause = Collections.min(List.of(pause.multipliedBy(2), RAREST_REPORT));
                nextReport = now.plus(pause);
            }
        }
    }

    private synchronized Pull join(Key key) {
        Pull pull = underWay.compute(key, (_, known) -> known == null || known.done.isDone() ? new Pull(key) : known);
        if (pull.waiters++ == 0) {
            pull.worker.start();
        }
        return pull;
    }

    private synchronized void leave(Pull pull) {
        if (--pull.waiters == 0) {
            underWay.remove(pull.key, pull);
            // The interrupt closes its connection, at which the engine stops.
            pull.worker.interrupt();
        }
    }

    private final class Pull {
        final Key key;
        final PullProgress progress = new PullProgress();
        final CompletableFuture<Boolean> done = new CompletableFuture<>();
        final Thread worker = Thread.ofVirtual().unstarted(this::run);
        volatile Instant heard = Instant.now();
        int waiters;

        Pull(Key key) {
            this.key = key;
        }

        boolean isDoneBy(Instant limit) throws IOException, InterruptedException {
            try {
                return done.get(Duration.between(Instant.now(), limit).toMillis() + 1, TimeUnit.MILLISECONDS);
            } catch (TimeoutException notYet) {
                return false;
            } catch (ExecutionException e) {
                throw new IOException(
                        e.getCause() == null ? e.toString() : e.getCause().getMessage(), e);
            }
        }

        private void run() {
            String path = "/images/create?fromImage=" + EngineClient.escaped(key.reference());
            try {
                own.fetch(
                        key.reference(),
                        () -> EngineClient.follow(
                                engine.stream(
                                        "POST",
                                        path,
                                        key.credentials().headers(),
                                        null,
                                        silenceLimit.plus(firstReport)),
                                this::note));
                done.complete(true);
            } catch (IOException | RuntimeException e) {
                done.completeExceptionally(e);
            }
        }

        private void note(JsonNode message) {
            heard = Instant.now();
            progress.note(message);
        }
    }
}
