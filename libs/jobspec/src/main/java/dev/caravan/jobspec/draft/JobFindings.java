package dev.caravan.jobspec.draft;

import dev.caravan.jobspec.schema.Member;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Job findings gather what is wrong with one job. A block is named either by its draft or by the record that was bound
 * from it. Each member gets at most one problem, since a second is mostly a consequence of the first.
 */
public final class JobFindings {
    /** How many problems, and how many warnings, are kept. */
    public static final int MOST = 100;

    private record Place(BlockDraft block, @Nullable Member member, String key) {}

    private final BlockDraft root;
    private final Map<Place, JobFinding> problems = new LinkedHashMap<>();
    private final List<JobFinding> warnings = new ArrayList<>();
    private final IdentityHashMap<Object, BlockDraft> drafts = new IdentityHashMap<>();

    public JobFindings(BlockDraft root) {
        this.root = root;
    }

    public List<JobFinding> problems() {
        return List.copyOf(problems.values());
    }

    public List<JobFinding> warnings() {
        return List.copyOf(warnings);
    }

    public boolean isFull() {
        return problems.size() >= MOST;
    }

    public void problem(Object block, String member, String message) {
        problem(block, member, "", message);
    }

    public void problem(Object block, String member, String key, String message) {
        if (!isFull()) {
            JobFinding finding = finding(block, member, key, message);
            problems.putIfAbsent(new Place(finding.block(), finding.member(), key), finding);
        }
    }

    /** Whether the member has a problem, so that its value in the model is only a stand-in. */
    public boolean isFaulty(Object block, String member) {
        if (problems.isEmpty()) {
            return false;
        }
        BlockDraft draft = draftOf(block);
        return problems.containsKey(
                new Place(draft, member.isEmpty() ? null : draft.shape().member(member), ""));
    }

    /** An empty member name stands for the block as a whole. */
    public void warning(Object block, String member, String message) {
        warning(block, member, "", message);
    }

    public void warning(Object block, String member, String key, String message) {
        if (warnings.size() < MOST) {
            warnings.add(finding(block, member, key, message));
        }
    }

    private JobFinding finding(Object block, String member, String key, String message) {
        BlockDraft draft = draftOf(block);
        return new JobFinding(draft, member.isEmpty() ? null : draft.shape().member(member), key, message);
    }

    private BlockDraft draftOf(Object block) {
        if (block instanceof BlockDraft draft) {
            return draft;
        }
        // Built on the first finding, so that a clean job never pays for it.
        if (drafts.isEmpty()) {
            root.walk(draft -> drafts.put(draft.bound(), draft));
        }
        return Objects.requireNonNull(drafts.get(block), "the record is not part of this job");
    }
}
