package dev.caravan.agent.docker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.files.ConfinedFolder;
import dev.caravan.agent.files.LogFiles;
import dev.caravan.agent.files.LogWriter;
import dev.caravan.model.json.Nanos;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * This class copies a container's output to its task's logs. The time of the last line of each output is kept in a
 * file, so that a new agent goes on where the old one stopped.
 */
final class ContainerLogs {
    private static final System.Logger LOG = System.getLogger(ContainerLogs.class.getName());
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final EngineClient engine;
    private final Launch launch;
    private final String container;
    private final boolean terminal;
    private final Path cursorFile;
    /** Nanoseconds since 1970, for stdout and stderr. */
    private final ByteBuffer cursor = ByteBuffer.allocate(2 * Long.BYTES);

    ContainerLogs(EngineClient engine, Launch launch, JsonNode container, Path cursors) {
        this.engine = engine;
        this.launch = launch;
        this.container = container.path("Id").asText();
        terminal = container.at("/Config/Tty").asBoolean();
        cursorFile = cursors.resolve(launch.id().allocation() + "." + this.container);
    }

    /** Returns once all output is copied. The stream also ends when the engine goes away, hence {@code exited}. */
    void copy(CompletableFuture<?> exited) {
        if (launch.logs().disabled()) {
            return;
        }
        try (var saved = FileChannel.open(
                        cursorFile, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
                var stdout = writer(LogFiles.Output.STDOUT);
                var stderr = writer(LogFiles.Output.STDERR)) {
            saved.read(cursor);
            // One more pass follows the exit: Docker can end a followed stream short of the last lines.
            for (boolean last = false; !last; ) {
                last = exited.isDone();
                pass(!last, saved, stdout, stderr);
                exited.copy()
                        .orTimeout(RETRY.toMillis(), TimeUnit.MILLISECONDS)
                        .handle((_, _) -> true)
                        .join();
            }
        } catch (IOException e) {
            launch.progress().accept("The container's output cannot be collected: " + e.getMessage());
        }
    }

    void forget() throws IOException {
        Files.deleteIfExists(cursorFile);
    }

    private void pass(boolean follow, FileChannel saved, LogWriter stdout, LogWriter stderr)
            throws EngineClient.ErrorReply {
        long[] copied = {cursor.getLong(0), cursor.getLong(Long.BYTES)};
        // Lines of the two outputs can be a little out of order, so some are asked for again and skipped.
        long since = Math.max(0, TimeUnit.NANOSECONDS.toSeconds(Math.max(copied[0], copied[1])) - 1);
        String path = "/containers/" + container + "/logs?stdout=1&stderr=1&timestamps=1&follow=" + follow + "&since="
                + since;
        try (var exchange = engine.stream("GET", path, Map.of(), null)) {
            InputStream in = exchange.body();
            for (var frame = next(in); frame != null; frame = next(in)) {
                int slot = frame.output() == LogFiles.Output.STDOUT ? 0 : 1;
                var bytes = ByteBuffer.wrap(frame.bytes());
                long time = takeTime(bytes).orElse(copied[slot] + 1);
                if (time > copied[slot]) {
                    (slot == 0 ? stdout : stderr).write(bytes);
                    saved.write(cursor.putLong(slot * Long.BYTES, time).clear(), 0);
                }
            }
        } catch (EngineClient.ErrorReply e) {
            if (!e.isGone()) {
                throw e;
            }
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "The output of {0} broke off: {1}", launch, e);
        }
    }

    private OutputFrames.@Nullable Frame next(InputStream in) throws IOException {
        return terminal ? OutputFrames.nextLine(in) : OutputFrames.next(in);
    }

    private static OptionalLong takeTime(ByteBuffer line) {
        String start = StandardCharsets.ISO_8859_1
                .decode(line.slice(0, Math.min(40, line.limit())))
                .toString();
        int space = start.indexOf(' ');
        try {
            long time = Nanos.of(Instant.parse(start.substring(0, Math.max(0, space))));
            line.position(space + 1);
            return OptionalLong.of(time);
        } catch (DateTimeParseException restOfALongLine) {
            return OptionalLong.empty();
        }
    }

    private LogWriter writer(LogFiles.Output output) throws IOException {
        var files = new LogFiles(
                new ConfinedFolder(launch.folder().allocation()), launch.id().task(), output);
        return new LogWriter(files, launch.logs());
    }
}
