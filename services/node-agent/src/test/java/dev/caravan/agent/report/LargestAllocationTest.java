package dev.caravan.agent.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.Jobs;
import dev.caravan.events.Topics;
import dev.caravan.events.status.AllocationStatus;
import dev.caravan.jobspec.InvalidJob;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DriverNetwork;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import dev.caravan.model.net.IpAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The largest groups that a job may have are held against the records that they really make. */
class LargestAllocationTest {
    private static final IpAddress LONGEST = IpAddress.of("2001:1db8:1111:2222:3333:4444:5555:6666");
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00.123456789Z");

    @ParameterizedTest
    @CsvSource({"200, 200, x, 255", "200, 20, x, 20", "60, 200, 語, 255", "1, 5, x, 255"})
    void theLargestGroupThatIsAcceptedFitsInARecord(int tasks, int nameLength, String letter, int labelLength) {
        IntFunction<Job> withPorts = ports -> job(tasks, letter, nameLength, ports, labelLength);
        int accepted = 0;
        for (int step = 512; step > 0; step /= 2) {
            accepted += refusal(withPorts, accepted + step).isEmpty() ? step : 0;
        }
        assertThat(refusal(withPorts, accepted + 1)).contains("the limit is 384 KiB", "split the group");

        Allocation placed = Jobs.place(withPorts.apply(accepted), LONGEST);
        AllocationStatus sent = StatusTrimmer.fitted(troubled(placed), placed);

        assertThat(Json.bytes(placed.withTaskStates(sent.taskStates())).length)
                .isLessThan(Topics.MAX_RECORD_BYTES - (112 << 10));
    }

    @Test
    void checksCountToo() {
        String check =
                "check {\n name = \"c%d\"\n type = \"script\"\n command = \"x\"\n interval = \"5s\"\n timeout = \"1s\"\n}\n";
        IntFunction<Job> withChecks = checks -> Jobs.service(Jobs.shell(
                "main",
                "",
                "service {\n name = \"web\"\n"
                        + IntStream.range(0, checks).mapToObj(check::formatted).collect(Collectors.joining()) + "}"));

        assertThat(refusal(withChecks, 500)).isEmpty();
        assertThat(refusal(withChecks, 1000)).contains("the limit is 384 KiB");
    }

    private static String refusal(IntFunction<Job> job, int size) {
        try {
            var _ = job.apply(size);
            return "";
        } catch (InvalidJob e) {
            return e.problems().toString();
        }
    }

    private static Job job(int tasks, String letter, int nameLength, int ports, int labelLength) {
        return Jobs.service(
                IntStream.range(1000, 1000 + ports)
                        .mapToObj(i ->
                                "port \"" + i + "p".repeat(labelLength - 4) + "\" { static = " + (20_000 + i) + " }\n")
                        .collect(Collectors.joining("", "network {\n", "}")),
                IntStream.range(100, 100 + tasks)
                        .mapToObj(i -> Jobs.shell(i + letter.repeat(nameLength - 3), ""))
                        .collect(Collectors.joining()));
    }

    private static AllocationStatus troubled(Allocation placed) {
        TaskEvent exit = TaskEvent.of("Terminated", NOW, "x".repeat(1000))
                .withDetails(Map.of("exit_code", "137", "signal", "9", "oom_killed", "false"));
        TaskState state = TaskState.PENDING
                .withLastRestart(NOW)
                .withStartedAt(NOW)
                .withFinishedAt(NOW)
                .withEvents(List.of(exit, exit, TaskEvent.of("Restarting", NOW, "x".repeat(1000))))
                .withDriverNetwork(new DriverNetwork(
                        DriverNetwork.Kind.DEFAULT_BRIDGE, "bridge", LONGEST, LONGEST, false, Map.of(), List.of()));
        var states = new TreeMap<String, TaskState>();
        placed.allocatedResources().tasks().keySet().forEach(name -> states.put(name, state));
        return new AllocationStatus(placed.id(), 1, ClientStatus.RUNNING, "", states, null, false, Map.of());
    }
}
