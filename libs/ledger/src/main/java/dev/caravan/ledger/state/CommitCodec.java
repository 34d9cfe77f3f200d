package dev.caravan.ledger.state;

import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.caravan.events.plan.PlanOutcome;
import dev.caravan.model.format.Format;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** This class writes and reads the stored form of a commit. */
public final class CommitCodec {
    @Format("commit")
    record Stored(long index, List<Entry> changes, List<PlanOutcome> outcomes, Map<NodeId, Long> revisions) {}

    record Entry(String kind, boolean removed, Cause cause, TokenBuffer value) {}

    private CommitCodec() {}

    public static byte[] encode(Commit commit) {
        var out = new ByteArrayOutputStream(
                commit.changes().stream().mapToInt(it -> it.json().length + 100).sum() + 256);
        append(out, "{\"Index\":" + commit.index() + ",\"Outcomes\":");
        out.writeBytes(Json.bytes(commit.outcomes()));
        append(out, ",\"Revisions\":");
        out.writeBytes(Json.bytes(commit.previousRevisions()));
        append(out, ",\"Changes\":[");
        String separator = "";
        for (Change<?> change : commit.changes()) {
            append(
                    out,
                    separator + "{\"Kind\":\"" + change.kind().name() + "\",\"Removed\":" + change.removed()
                            + ",\"Cause\":\"" + change.cause().eventType() + "\",\"Value\":");
            out.writeBytes(change.json());
            out.write('}');
            separator = ",";
        }
        append(out, "]}");
        return out.toByteArray();
    }

    public static Commit decode(String json) {
        try {
            Stored stored = Json.MAPPER.readValue(json, Stored.class);
            var changes = new ArrayList<Change<?>>();
            for (Entry entry : stored.changes()) {
                changes.add(change(Kind.named(entry.kind()), entry));
            }
            return new Commit(stored.index(), List.copyOf(changes), stored.outcomes(), stored.revisions());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static <V> Change<V> change(Kind<V> kind, Entry entry) throws IOException {
        V value = Json.MAPPER.readValue(entry.value().asParser(Json.MAPPER), kind.type());
        return Change.read(kind, value, entry.removed(), entry.cause());
    }

    private static void append(ByteArrayOutputStream out, String ascii) {
        out.writeBytes(ascii.getBytes(StandardCharsets.US_ASCII));
    }
}
