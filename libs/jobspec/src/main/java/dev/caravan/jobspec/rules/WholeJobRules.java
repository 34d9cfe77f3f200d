package dev.caravan.jobspec.rules;

import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.jobspec.draft.Phrases;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.Parameterized;
import dev.caravan.model.job.Periodic;
import dev.caravan.model.job.TaskGroup;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;

/** These rules validate a job as a whole, and call those of its blocks. */
public final class WholeJobRules extends BlockRules {
    static final int LONGEST_NAME = 255;
    static final int MAX_GROUPS = 1_000;

    private final Job job;

    private WholeJobRules(Job job, JobFindings findings) {
        super(findings);
        this.job = job;
    }

    public static void check(Job job, JobFindings findings) {
        new WholeJobRules(job, findings).check();
    }

    private void check() {
        name(job.id(), LONGEST_NAME, job, "ID");
        require(job.id().indexOf(' ') < 0, job, "ID", "cannot hold a space");
        require(
                Stream.of(job.id().split("/", -1)).noneMatch(part -> part.equals(".") || part.equals("..")),
                job,
                "ID",
                "cannot be . or .., nor hold one between slashes, since no URL could name the job");
        if (!job.name().equals(job.id())) {
            name(job.name(), LONGEST_NAME, job, "Name");
        }
        name(job.namespace(), LONGEST_NAME, job, "Namespace");
        require(!job.datacenters().contains(""), job, "Datacenters", "cannot hold an empty name");
        noNul(job.meta(), job, "Meta");
        new PlacementRules(job, findings).check();
        if (job.periodic() != null) {
            periodic(job.periodic());
        }
        if (job.parameterizedJob() != null) {
            parameterized(job.parameterizedJob());
        }
        groups();
    }

    private void groups() {
        List<TaskGroup> groups = job.taskGroups();
        require(!groups.isEmpty(), job, "TaskGroups", "a job needs at least one group");
        if (groups.size() > MAX_GROUPS) {
            findings.problem(job, "TaskGroups", "a job may have at most " + MAX_GROUPS + " groups");
            return;
        }
        distinct(groups, TaskGroup::name, "Name", "group");
        long total = 0;
        for (TaskGroup group : groups) {
            new GroupRules(job, group, findings).check();
            total += findings.isFaulty(group, "Count") ? 0 : group.count();
        }
        require(
                total <= TaskGroup.MAX_COUNT,
                job,
                "TaskGroups",
                "the groups' counts may add up to at most " + TaskGroup.MAX_COUNT);
    }

    private void batchOnly(String member) {
        boolean batch = job.type() == JobType.BATCH || job.type() == JobType.SYSBATCH;
        require(batch || findings.isFaulty(job, "Type"), job, member, "is only for jobs of type batch or sysbatch");
    }

    private void periodic(Periodic periodic) {
        if (!periodic.enabled()) {
            return;
        }
        batchOnly("Periodic");
        require(periodic.spec().isEmpty() != periodic.specs().isEmpty(), periodic, "", "needs either cron or crons");
        if (!periodic.spec().isEmpty()) {
            CronSyntax.mistake(periodic.spec()).ifPresent(mistake -> findings.problem(periodic, "Spec", mistake));
        }
        for (int i = 0; i < periodic.specs().size(); i++) {
            String index = Integer.toString(i);
            CronSyntax.mistake(periodic.specs().get(i))
                    .ifPresent(mistake -> findings.problem(periodic, "Specs", index, mistake));
        }
        if (!isTimeZone(periodic.timeZone())) {
            findings.problem(
                    periodic,
                    "TimeZone",
                    "there is no time zone " + Phrases.quote(periodic.timeZone())
                            + Phrases.didYouMean(periodic.timeZone(), new TreeSet<>(ZoneId.getAvailableZoneIds())));
        }
    }

    private static boolean isTimeZone(String name) {
        return name.equals("UTC")
                || name.equals("Local")
                || List.of("EST", "MST", "HST").contains(name)
                || ZoneId.getAvailableZoneIds().contains(name);
    }

    private void parameterized(Parameterized parameterized) {
        batchOnly("ParameterizedJob");
        var required = new HashSet<>(parameterized.metaRequired());
        for (String key : parameterized.metaOptional()) {
            if (required.contains(key)) {
                findings.problem(parameterized, "MetaOptional", Phrases.quote(key) + " is also in meta_required");
            }
        }
    }
}
