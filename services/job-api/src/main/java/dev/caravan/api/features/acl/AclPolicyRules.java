package dev.caravan.api.features.acl;

import dev.caravan.api.plumbing.acl.PolicyReader;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclRole;
import dev.caravan.model.id.Ids;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * These rules write policies and roles. A request is read and checked first, which leaves little to do in the commit.
 */
public final class AclPolicyRules {
    private static final int MAX_TEXT = 256;

    private AclPolicyRules() {}

    public static Function<Draft, AclPolicy> putPolicy(String name, Body request) {
        request.requireAgrees("Name", name);
        requireName(name);
        String description = shortText(request, "Description");
        String rules = request.text("Rules");
        var _ = PolicyReader.read(name, rules);
        AclPolicy.Workloads workloads = workloads(request.object("JobACL"));
        return draft -> {
            long created = draft.state()
                    .table(Kind.ACL_POLICY)
                    .get(name)
                    .map(AclPolicy::createIndex)
                    .orElse(draft.index());
            var policy = new AclPolicy(name, description, rules, workloads, created, draft.index());
            draft.put(Kind.ACL_POLICY, policy, Cause.INTERNAL);
            return policy;
        };
    }

    /** @param id empty for a new role */
    public static Function<Draft, AclRole> putRole(String id, Body request) {
        request.requireAgrees("ID", id);
        String name = request.text("Name");
        requireName(name);
        String description = shortText(request, "Description");
        List<String> policies = request.objects("Policies").stream()
                .map(it -> it.text("Name"))
                .distinct()
                .toList();
        if (policies.isEmpty()) {
            throw Refusal.invalid("Policies: a role needs at least one");
        }
        return draft -> {
            State state = draft.state();
            for (String policy : policies) {
                if (state.table(Kind.ACL_POLICY).get(policy).isEmpty()) {
                    throw Refusal.invalid("Policies: cannot find policy \"" + policy + "\"");
                }
            }
            if (roleNamed(state, name).filter(it -> !it.id().equals(id)).isPresent()) {
                throw Refusal.invalid("Name: a role named \"" + name + "\" exists already");
            }
            var role = id.isEmpty()
                    ? new AclRole(Ids.uuid(draft.random()), name, description, policies, draft.index(), draft.index())
                    : new AclRole(
                            id, name, description, policies, role(state, id).createIndex(), draft.index());
            draft.put(Kind.ACL_ROLE, role, Cause.INTERNAL);
            return role;
        };
    }

    /** Tokens and roles go on naming it, and hold it again if one of that name is made. */
    public static boolean deletePolicy(Draft draft, String name) {
        Optional<AclPolicy> policy = draft.state().table(Kind.ACL_POLICY).get(name);
        policy.ifPresent(it -> draft.remove(Kind.ACL_POLICY, it, Cause.INTERNAL));
        return policy.isPresent();
    }

    public static AclRole deleteRole(Draft draft, String id) {
        AclRole role = role(draft.state(), id);
        draft.remove(Kind.ACL_ROLE, role, Cause.INTERNAL);
        return role;
    }

    public static AclRole role(State state, String id) {
        return state.table(Kind.ACL_ROLE).get(id).orElseThrow(() -> Refusal.notFound("ACL role"));
    }

    public static Optional<AclRole> roleNamed(State state, String name) {
        return state.table(Kind.ACL_ROLE)
                .all()
                .filter(it -> it.name().equals(name))
                .findFirst();
    }

    static String shortText(Body request, String member) {
        if (request.text(member).length() > MAX_TEXT) {
            throw Refusal.invalid(member + ": longer than " + MAX_TEXT + " characters");
        }
        return request.text(member);
    }

    private static void requireName(String name) {
        if (!name.matches("[a-zA-Z0-9-]{1,128}") || name.equals("self")) {
            throw Refusal.invalid("Name: must be 1 to 128 letters, digits and dashes, and not \"self\"");
        }
    }

    private static AclPolicy.@Nullable Workloads workloads(Body job) {
        var to = new AclPolicy.Workloads(job.text("Namespace"), job.text("JobID"), job.text("Group"), job.text("Task"));
        if ((!to.task().isEmpty() && to.group().isEmpty())
                || (!to.group().isEmpty() && to.jobId().isEmpty())
                || (!to.jobId().isEmpty() && to.namespace().isEmpty())) {
            throw Refusal.invalid("JobACL: a Task needs its Group, a Group its JobID, and a JobID its Namespace");
        }
        return to.namespace().isEmpty() ? null : to;
    }
}
