package dev.caravan.jobspec.draft;

import dev.caravan.jobspec.schema.Member;
import dev.caravan.jobspec.schema.MemberKind;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * A job finding is a problem or a warning about a block, one of its members, or one entry of a map or a list.
 *
 * @param key empty unless the finding is about one entry
 */
public record JobFinding(BlockDraft block, @Nullable Member member, String key, String message) {
    /** As in {@code TaskGroups[web].Tasks[nginx].Config[image]: message}. */
    public String inJsonTerms() {
        var steps = new ArrayDeque<String>();
        if (member != null) {
            steps.add(key.isEmpty() ? member.jsonName() : member.jsonName() + "[" + Phrases.shorten(key) + "]");
        }
        for (BlockDraft at = block; at != null; at = at.parent()) {
            Member via = at.via();
            if (via != null && via.kind() == MemberKind.BLOCK) {
                steps.addFirst(via.jsonName());
            } else if (via != null) {
                steps.addFirst(via.jsonName() + "[" + (at.name().isEmpty() ? at.position() : Phrases.shorten(at.name()))
                        + "]");
            }
        }
        return (steps.isEmpty() ? "Job" : String.join(".", steps)) + ": " + message;
    }

    /** As in {@code group "web" > task "nginx" > config > image: message}. */
    public String inHclTerms() {
        var steps = new ArrayDeque<String>();
        if (member != null) {
            steps.add(member.hclName());
            if (member.kind().isMap() && !key.isEmpty()) {
                steps.add(Phrases.shorten(key));
            }
        }
        for (BlockDraft at = block; at != null; at = at.parent()) {
            Member via = at.via();
            if (via != null) {
                steps.addFirst(at.name().isEmpty() ? via.hclName() : via.hclName() + " " + Phrases.quote(at.name()));
            }
        }
        return (steps.isEmpty() ? "job" : String.join(" > ", steps)) + ": " + message;
    }
}
