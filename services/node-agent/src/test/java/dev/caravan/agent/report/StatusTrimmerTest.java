package dev.caravan.agent.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.Jobs;
import dev.caravan.events.Topics;
import dev.caravan.events.status.AllocationStatus;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.json.Json;
import dev.caravan.model.text.Texts;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusTrimmerTest {
    private static final String FAILED = "Failed Artifact Download";

    @ParameterizedTest
    @CsvSource({"1, 5, 0", "200, 5, 0", "200, 60, 50", "3, 98, 3000", "50, 98, 3000"})
    void theAllocationFitsInARecordAndEachTaskKeepsItsReason(int tasks, int nameEmoji, int checks) {
        Allocation allocation = place(tasks, nameEmoji);

        AllocationStatus status = StatusTrimmer.fitted(status(allocation, checks), allocation);

        Allocation committed = allocation.withTaskStates(status.taskStates()).withAgentChecks(status.agentChecks());
        assertThat(Json.bytes(committed).length).isLessThan(Topics.MAX_RECORD_BYTES - 64 * 1024);
        assertThat(status.taskStates()).hasSize(tasks).allSatisfy((_, task) -> {
            assertThat(task.events())
                    .anyMatch(it ->
                            it.type().equals(FAILED) && it.displayMessage().startsWith("try 7"));
            assertThat(task.events().getLast().type()).isEqualTo("Restarting");
            assertThat(task.events()).allMatch(it -> Texts.isWellFormed(it.displayMessage()));
        });
    }

    @Test
    void theLongestNamesStillGiveAStatusThatKafkaTakes() {
        Allocation allocation = place(200, 98);

        AllocationStatus status = StatusTrimmer.fitted(status(allocation, 1000), allocation);

        assertThat(ReportPacker.pack(Jobs.NODE, 1, List.of(status)).getFirst().length)
                .isLessThan(Topics.MAX_RECORD_BYTES);
    }

    @Test
    void aSmallStatusIsLeftAsItIs() {
        Allocation allocation = place(1, 5);
        AllocationStatus status = status(allocation, 0);

        assertThat(StatusTrimmer.fitted(status, allocation)).isEqualTo(status);
    }

    @Test
    void whatFailedATaskOutlastsAnyNumberOfLaterEvents() {
        TaskEvent evicted = TaskEvent.of("Evicted", Instant.EPOCH, "too large").withFailsTask(true);
        List<TaskEvent> events = List.of(evicted);
        for (int i = 0; i < 40; i++) {
            events = EventTrimmer.added(events, TaskEvent.of("Template", Instant.EPOCH, "news " + i));
        }

        assertThat(events).hasSize(16).startsWith(evicted);
        assertThat(EventTrimmer.within(events, 0))
                .extracting(TaskEvent::displayMessage)
                .containsExactly("too large", "news 39");
    }

    /** The largest of these groups would now be refused, but an earlier release may have stored them. */
    private static Allocation place(int tasks, int nameEmoji) {
        Allocation one = Jobs.place(Jobs.service(Jobs.shell("main", "true")), Jobs.LOOPBACK);
        var shares = new TreeMap<String, AllocatedResources.TaskShare>();
        for (int i = 0; i < tasks; i++) {
            shares.put(
                    i + "\uD83D\uDE00".repeat(nameEmoji),
                    one.allocatedResources().tasks().get("main"));
        }
        return one.withAllocatedResources(
                new AllocatedResources(shares, one.allocatedResources().shared()));
    }

    private static AllocationStatus status(Allocation allocation, int checks) {
        String odd = "\u0001\uD83D\uDE00\"\0".repeat(250);
        List<TaskEvent> events = List.of();
        for (int i = 0; i < 8; i++) {
            events = EventTrimmer.added(events, TaskEvent.of(FAILED, Instant.EPOCH, "try " + i + odd));
            events = EventTrimmer.added(
                    events,
                    TaskEvent.of("Restarting", Instant.EPOCH, "soon").withDetails(Map.of("restart_reason", odd)));
        }
        var tasks = new TreeMap<String, TaskState>();
        for (String name : allocation.allocatedResources().tasks().keySet()) {
            tasks.put(name, TaskState.PENDING.withEvents(events));
        }
        var results = new HashMap<CheckKey, CheckResult>();
        for (int i = 0; i < checks; i++) {
            results.put(new CheckKey("check-" + i), new CheckResult(odd, CheckStatus.PASSING, Instant.EPOCH, odd));
        }
        return new AllocationStatus(allocation.id(), 1, ClientStatus.PENDING, "", tasks, null, false, results);
    }
}
