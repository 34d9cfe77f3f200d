package dev.caravan.api.plumbing.acl.rules;

import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.Policy.Area;
import dev.caravan.api.plumbing.acl.Policy.Level;
import dev.caravan.api.plumbing.acl.Policy.PoolCapability;
import dev.caravan.api.plumbing.acl.PolicyReader;
import dev.caravan.api.plumbing.acl.VariableCapability;
import dev.caravan.api.plumbing.acl.rules.AccessRule.Subject;
import dev.caravan.api.plumbing.acl.rules.AccessRule.Trait;
import dev.caravan.model.driver.DriverType;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.TaskOutline;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** This class builds the access rules that each {@link Permission} stands for. */
final class RuleBuilders {
    static final AccessRule OPEN = AccessRule.of("nothing", _ -> true).with(Trait.OPEN);
    static final AccessRule MANAGEMENT =
            AccessRule.of("a management token", ask -> ask.access().isManagement());

    static final AccessRule ANYONE = AccessRule.of("a valid token, or none", _ -> true);

    static final Subject ALLOCATION = new Subject(Kind.ALLOCATION, "alloc", AccessRequest::name);
    static final Subject EVALUATION = new Subject(Kind.EVALUATION, "eval", AccessRequest::name);
    static final Subject DEPLOYMENT = new Subject(Kind.DEPLOYMENT, "deployment", AccessRequest::name);

    private RuleBuilders() {}

    /** The caller needs one of these capabilities in the namespace. */
    static AccessRule any(Capability... enough) {
        BiPredicate<Access, String> may =
                (access, namespace) -> Arrays.stream(enough).anyMatch(it -> access.may(namespace, it));
        String words = Arrays.stream(enough).map(PolicyReader::word).collect(Collectors.joining(" or "));
        return AccessRule.of(words + " in the namespace", ask -> may.test(ask.access(), ask.namespace()))
                .showing(may)
                .with(Trait.NAMESPACED);
    }

    /** With the namespace {@code *}, a capability in any namespace will do, and the answer holds only those. */
    static AccessRule list(Capability... enough) {
        AccessRule one = any(enough);
        return AccessRule.of(
                        one.needs(),
                        ask -> ask.namespace().equals("*")
                                ? somewhere(ask, enough)
                                : one.allows().test(ask))
                .showing(one.shows());
    }

    /** If the request names no namespace the job does, so {@link JobAccess} decides once the job has been read. */
    static AccessRule jobInBody(Capability... enough) {
        AccessRule one = any(enough);
        return AccessRule.of(
                        one.needs(),
                        ask -> ask.namedNamespace().isEmpty()
                                ? somewhere(ask, enough)
                                : one.allows().test(ask))
                .showing(one.shows())
                .with(Trait.NAMESPACED);
    }

    static AccessRule stopJob() {
        return any(Capability.SUBMIT_JOB, Capability.PURGE_JOB)
                .or(any(Capability.DEREGISTER_JOB)
                        .and(
                                "without purge",
                                ask -> List.of("", "false")
                                        .contains(ask.parameter().apply("purge"))));
    }

    static AccessRule services() {
        return list(Capability.READ_JOB)
                .or(AccessRule.of(
                        "an identity of that namespace", ask -> ask.access().mayReadServices(ask.namespace())))
                .showing(Access::mayReadServices);
    }

    /** No variable's path has a percent sign, so refusing one leaves no doubt of how often it is decoded. */
    static AccessRule variable(VariableCapability wanted) {
        return AccessRule.of(
                        PolicyReader.word(wanted) + " on the variable's path",
                        ask -> ask.name().indexOf('%') < 0
                                && ask.access().mayVariable(ask.namespace(), ask.name(), wanted))
                .with(Trait.NAMESPACED);
    }

    static AccessRule pool(PoolCapability wanted) {
        return AccessRule.of(
                PolicyReader.word(wanted) + " on the node pool",
                ask -> ask.access().mayPool(ask.name(), wanted));
    }

    static AccessRule reads(Area area) {
        return AccessRule.of(
                PolicyReader.word(area) + ":read", ask -> ask.access().has(area, Level.READ));
    }

    static AccessRule writes(Area area) {
        return AccessRule.of(
                PolicyReader.word(area) + ":write", ask -> ask.access().has(area, Level.WRITE));
    }

    /** A command in a task that has no isolation is a command on its node. */
    static AccessRule exec(Subject allocation) {
        return any(Capability.ALLOC_EXEC)
                .about(allocation)
                .and(
                        "and alloc-node-exec for a task without isolation",
                        ask -> ask.access().may(ask.namespace(), Capability.ALLOC_NODE_EXEC)
                                || isIsolated(ask, new AllocId(allocation.id().apply(ask))))
                .with(Trait.ACTS, Trait.STREAMS, Trait.FORWARDED);
    }

    static AccessRule internal(String needs, Caller.Type... types) {
        return AccessRule.of(needs, ask -> List.of(types).contains(ask.caller().type()))
                .with(Trait.INTERNAL);
    }

    private static boolean isIsolated(AccessRequest ask, AllocId id) {
        List<TaskOutline> tasks = ask.state()
                .allocation(id)
                .flatMap(it ->
                        ask.state().version(it.jobKey(), it.jobVersion()).flatMap(job -> job.group(it.taskGroup())))
                .map(GroupOutline::tasks)
                .orElse(List.of());
        List<TaskOutline> named = tasks.stream()
                .filter(it -> it.name().equals(ask.parameter().apply("task")))
                .toList();
        return !tasks.isEmpty()
                && (named.isEmpty() ? tasks : named).stream().allMatch(it -> DriverType.isIsolated(it.driver()));
    }

    private static boolean somewhere(AccessRequest ask, Capability[] enough) {
        return Stream.of(enough).anyMatch(ask.access()::maySomewhere);
    }
}
