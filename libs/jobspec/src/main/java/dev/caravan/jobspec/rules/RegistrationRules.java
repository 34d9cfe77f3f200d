package dev.caravan.jobspec.rules;

import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.jobspec.draft.Phrases;
import dev.caravan.jobspec.schema.Member;
import dev.caravan.jobspec.schema.Shape;
import dev.caravan.model.job.AddressMode;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.CheckRestart;
import dev.caravan.model.job.CheckType;
import dev.caravan.model.job.Identity;
import dev.caravan.model.job.OnUpdate;
import dev.caravan.model.job.Provider;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.workload.ServiceRules;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * These rules validate a group's services and checks. Those of names, ports and addresses come from
 * {@link ServiceRules}.
 */
final class RegistrationRules extends BlockRules {
    private static final Duration LEAST_INTERVAL = Duration.ofSeconds(1);
    private static final Pattern ABSOLUTE_URL = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*://");

    private static final List<Object> UNSET = List.of("", false, List.of(), Map.of());
    private static final Map<CheckType, List<String>> SETTINGS_OF = new EnumMap<>(Map.of(
            CheckType.HTTP, List.of("Path", "Protocol", "Method", "Header", "Body"),
            CheckType.GRPC, List.of("GRPCService", "GRPCUseTLS"),
            CheckType.SCRIPT, List.of("Command", "Args")));

    private final TaskGroup group;
    private @Nullable Provider provider;

    RegistrationRules(TaskGroup group, JobFindings findings) {
        super(findings);
        this.group = group;
    }

    void check() {
        group.services().forEach(service -> service(service, null));
        for (Task task : group.tasks()) {
            task.services().forEach(service -> service(service, task));
        }
        new ConnectRules(group, findings).check();
    }

    private void service(Service service, @Nullable Task task) {
        for (ServiceRules.Problem problem : ServiceRules.problems(group, task, service)) {
            Integer index = problem.check();
            Object block = index == null ? service : service.checks().get(index);
            Member member = Shape.of(block.getClass()).inHcl(problem.setting());
            if (index == null || !findings.isFaulty(block, "Type")) {
                findings.problem(block, member == null ? "" : member.jsonName(), problem.message());
            }
        }
        require(
                provider == null || provider == service.provider(),
                service,
                "Provider",
                "all services of a group must have the same provider");
        provider = provider == null ? service.provider() : provider;
        require(
                task == null || service.taskName().equals(task.name()),
                service,
                "TaskName",
                "a task's service cannot name another task");
        taskName(
                service.taskName(),
                service,
                service.checks().stream().anyMatch(check -> check.type() == CheckType.SCRIPT));
        if (service.connect() != null) {
            require(service.provider() == Provider.CONSUL, service, "Connect", "needs the provider consul");
            require(task == null, service, "Connect", "is only for a group's service");
        }
        identity(service);
        for (Check check : service.checks()) {
            if (!findings.isFaulty(check, "Type")) {
                probe(check, service);
                idleSettings(check);
            }
            check(check, service);
        }
    }

    private void identity(Service service) {
        Identity identity = service.identity();
        if (identity == null) {
            return;
        }
        if (service.connect() == null) {
            findings.warning(
                    service,
                    "Identity",
                    "nothing uses this identity: consul-sync registers services, and only those in the mesh log in to Consul");
        } else if (identity.env() || identity.file()) {
            findings.warning(
                    identity, identity.env() ? "Env" : "File", "is ignored: no task sees a service's identity");
        }
        if (!identity.ttl().isZero()) {
            atLeast(Duration.ofSeconds(1), identity.ttl(), identity, "TTL");
        }
    }

    private void probe(Check check, Service service) {
        if (check.type() == CheckType.HTTP) {
            require(!check.path().isEmpty(), check, "Path", "is required for an http check");
            require(
                    List.of("", "http", "https").contains(check.protocol()),
                    check,
                    "Protocol",
                    "must be http or https");
            require(!ABSOLUTE_URL.matcher(check.path()).lookingAt(), check, "Path", "must be a path, not a whole URL");
        } else if (check.type() == CheckType.SCRIPT) {
            require(!check.command().isEmpty(), check, "Command", "is required for a script check");
            require(
                    !check.taskName().isEmpty() || !service.taskName().isEmpty(),
                    check,
                    "TaskName",
                    "a script check of a group's service must name the task to run in");
        }
        if (service.provider() == Provider.NOMAD) {
            require(
                    check.type() == CheckType.HTTP || check.type() == CheckType.TCP,
                    check,
                    "Type",
                    "must be http or tcp with the provider nomad");
        }
    }

    private void idleSettings(Check check) {
        Shape shape = Shape.of(Check.class);
        for (var entry : SETTINGS_OF.entrySet()) {
            for (String name : entry.getKey() == check.type() ? List.<String>of() : entry.getValue()) {
                Object value = shape.member(name).valueIn(check);
                // protocol = "tcp" on a tcp check only says the same twice.
                if (!UNSET.contains(value) && !check.type().text().equals(value)) {
                    findings.warning(
                            check,
                            name,
                            "is ignored: it is for " + entry.getKey() + " checks, and this one is " + check.type());
                }
            }
        }
    }

    private void check(Check check, Service service) {
        atLeast(LEAST_INTERVAL, check.interval(), check, "Interval");
        atLeast(LEAST_INTERVAL, check.timeout(), check, "Timeout");
        require(
                check.addressMode() != AddressMode.AUTO,
                check,
                "AddressMode",
                "auto is only for services; leave address_mode out");
        taskName(check.taskName(), check, check.type() == CheckType.SCRIPT);
        CheckRestart restart = check.checkRestart();
        if (restart != null && restart.limit() > 0) {
            require(
                    check.onUpdate() != OnUpdate.IGNORE,
                    check,
                    "OnUpdate",
                    "cannot be ignore for a check that has check_restart");
            require(
                    check.onUpdate() != OnUpdate.IGNORE_WARNINGS || restart.ignoreWarnings(),
                    check,
                    "OnUpdate",
                    "can be ignore_warnings only if check_restart ignores warnings too");
        }
        if (service.provider() == Provider.NOMAD) {
            String reason = "needs the provider consul";
            require(check.successBeforePassing() == 0, check, "SuccessBeforePassing", reason);
            require(check.failuresBeforeCritical() == 0, check, "FailuresBeforeCritical", reason);
            require(check.failuresBeforeWarning() == 0, check, "FailuresBeforeWarning", reason);
        }
    }

    private void taskName(String name, Object block, boolean runsScript) {
        if (!name.isEmpty() && !name.contains("${") && group.task(name).isEmpty()) {
            List<String> names = group.tasks().stream().map(Task::name).toList();
            String message = "the group has no task " + Phrases.quote(name) + Phrases.didYouMean(name, names);
            if (runsScript) {
                findings.problem(block, "TaskName", message);
            } else {
                findings.warning(block, "TaskName", message);
            }
        }
    }
}
