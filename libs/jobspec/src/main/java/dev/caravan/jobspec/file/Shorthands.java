package dev.caravan.jobspec.file;

import dev.caravan.hcl.diagnostic.Diagnostics;
import dev.caravan.jobspec.draft.BlockDraft;
import dev.caravan.jobspec.draft.Phrases;
import dev.caravan.jobspec.schema.Member;
import dev.caravan.jobspec.schema.Shape;
import dev.caravan.model.job.Affinity;
import dev.caravan.model.job.ChangeScript;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.CsiPlugin;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Periodic;
import dev.caravan.model.job.Scaling;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.Template;
import dev.caravan.model.job.Vault;
import dev.caravan.model.job.Weights;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Shorthands are where a job file differs from API JSON, and this class spells them out. Each block is rewritten once
 * those inside it have been.
 */
final class Shorthands {
    private final Diagnostics problems;
    private int lent;

    Shorthands(Diagnostics problems) {
        this.problems = problems;
    }

    void expand(BlockDraft draft, HclOrigin origin) {
        Class<?> type = draft.shape().type();
        if (type == Job.class) {
            job(draft, origin);
        } else if (type == Task.class) {
            identities(draft);
        } else if (type == Network.class) {
            for (BlockDraft port : draft.take("DynamicPorts")) {
                draft.add(port.number("Value") == 0 ? "DynamicPorts" : "ReservedPorts", port);
            }
        } else if (type == Constraint.class || type == Affinity.class) {
            condition(draft, origin);
        } else if (type == Scaling.class) {
            scaling(draft, origin);
        } else if (type == Periodic.class && (draft.has("Spec") || draft.has("Specs"))) {
            fillDefaults(draft, "SpecType");
        } else if (type == Template.class) {
            fillDefaults(draft, "ChangeMode", "Perms", "Splay", "ErrMissingKey");
        } else if (type == ChangeScript.class) {
            fillDefaults(draft, "Timeout", "FailOnError");
        } else if (type == Weights.class) {
            draft.fill("Passing", 0L);
            draft.fill("Warning", 0L);
        } else if (type == CsiPlugin.class) {
            draft.fill("HealthTimeout", 0L);
        } else if (type == Vault.class) {
            fillDefaults(draft, "Env", "DisableFile", "ChangeMode");
        }
    }

    /** Nomad shows these few even when it is not asked to canonicalize. */
    private static void fillDefaults(BlockDraft draft, String... names) {
        for (String name : names) {
            draft.fill(name, Objects.requireNonNull(draft.shape().member(name).declaredDefault()));
        }
    }

    private void job(BlockDraft job, HclOrigin origin) {
        String label = origin.block().labels().getFirst();
        job.fill("ID", label);
        job.fill("Name", label);
        List<BlockDraft> groups = job.take("TaskGroups");
        for (BlockDraft task : job.take("Tasks")) {
            BlockDraft group = job.add("TaskGroups", new BlockDraft(Shape.of(TaskGroup.class)));
            group.set("Name", task.label());
            group.add("Tasks", task);
        }
        groups.forEach(group -> job.add("TaskGroups", group));
        List<BlockDraft> ofJob = job.take("Vault");
        for (BlockDraft group : job.blocks("TaskGroups")) {
            List<BlockDraft> ofGroup = group.take("Vault");
            for (BlockDraft task : group.blocks("Tasks")) {
                if (!task.has("Vault")) {
                    (ofGroup.isEmpty() ? ofJob : ofGroup).forEach(vault -> task.add("Vault", vault.copy()));
                }
            }
        }
        secrets(job, origin);
    }

    /** A task gets its group's and its job's secrets. Of two with one name, the nearer counts. */
    private void secrets(BlockDraft job, HclOrigin origin) {
        List<BlockDraft> ofJob = job.take("Secrets");
        for (BlockDraft group : job.blocks("TaskGroups")) {
            List<BlockDraft> ofGroup = group.take("Secrets");
            for (BlockDraft task : group.blocks("Tasks")) {
                lendSecrets(ofGroup, task, origin);
                lendSecrets(ofJob, task, origin);
            }
        }
    }

    /** The copies are counted, since a few thousand secrets and as many tasks would fill the heap. */
    private void lendSecrets(List<BlockDraft> secrets, BlockDraft task, HclOrigin job) {
        if (secrets.isEmpty()) {
            return;
        }
        lent += secrets.size();
        if (lent > BlockDraft.MAX_BLOCKS) {
            throw problems.fatal(job.header(), "with each task's secrets written out, " + BlockDraft.TOO_MANY);
        }
        Set<String> nearer =
                task.blocks("Secrets").stream().map(BlockDraft::label).collect(Collectors.toSet());
        for (BlockDraft secret : secrets) {
            if (!nearer.contains(secret.label())) {
                task.add("Secrets", secret.copy());
            }
        }
    }

    private void identities(BlockDraft task) {
        for (BlockDraft identity : task.take("Identities")) {
            if (identity.has("Name") && !identity.text("Name").equals("default")) {
                task.add("Identities", identity);
            } else if (!task.has("Identity")) {
                task.add("Identity", identity);
            } else if (!identity.saysTheSameAs(task.ensure("Identity"))) {
                problems.error(
                        Objects.requireNonNull(identity.origin()).header(),
                        "a task has one default identity; give this one a name");
            }
        }
    }

    /** Spells out {@code version = "> 1"} and the like, whose names are operators. */
    private void condition(BlockDraft draft, HclOrigin origin) {
        for (Member shorthand : draft.shape().members()) {
            Object value = draft.get(shorthand);
            if (shorthand.inJson() || value == null) {
                continue;
            }
            String operator = shorthand.hclName();
            switch (operator) {
                case "distinct_property" -> replace(draft, "LTarget", value.toString(), origin);
                case "is_set", "is_not_set" ->
                    operator = value.equals(operator.equals("is_set")) ? "is_set" : "is_not_set";
                default -> replace(draft, "RTarget", value.toString(), origin);
            }
            replace(draft, "Operand", operator, origin);
        }
        draft.fill("Operand", "=");
    }

    private void replace(BlockDraft draft, String name, String value, HclOrigin origin) {
        if (draft.has(name) && !draft.text(name).equals(value)) {
            problems.warning(
                    origin.header(),
                    "the %s %s is ignored: a shorthand sets it to %s"
                            .formatted(
                                    draft.shape().member(name).hclName(),
                                    Phrases.quote(draft.text(name)),
                                    Phrases.quote(value)));
        }
        draft.set(name, value);
    }

    /** A task's block is labelled with the resource that it scales. A group's has no label. */
    private void scaling(BlockDraft scaling, HclOrigin origin) {
        List<String> labels = origin.block().labels();
        if (labels.isEmpty()) {
            scaling.fill("Type", "horizontal");
            if (origin.content().attribute("max").isEmpty()) {
                problems.error(origin.header(), "the block \"scaling\" needs \"max\"");
            }
        } else if (labels.getFirst().equals("cpu") || labels.getFirst().equals("mem")) {
            scaling.fill("Type", "vertical_" + labels.getFirst());
        } else {
            problems.error(origin.header(), "a task's scaling block is labelled \"cpu\" or \"mem\"");
        }
    }
}
