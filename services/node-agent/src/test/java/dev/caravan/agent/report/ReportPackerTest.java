package dev.caravan.agent.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.events.Topics;
import dev.caravan.events.status.AllocationStatus;
import dev.caravan.events.status.StatusReport;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReportPackerTest {
    @Test
    void manyStatusesAreSplitWithinTheRecordLimitAndNoneIsLost() {
        var random = new Random(5);
        List<AllocationStatus> statuses = IntStream.range(0, 3000)
                .mapToObj(i -> new AllocationStatus(
                        AllocId.random(random),
                        i,
                        ClientStatus.RUNNING,
                        "x".repeat(random.nextInt(1000)),
                        Map.of(),
                        null,
                        false,
                        Map.of()))
                .toList();

        List<byte[]> records = ReportPacker.pack(new NodeId("node"), 1, statuses);

        assertThat(records).hasSizeGreaterThan(1).allMatch(record -> record.length <= Topics.MAX_RECORD_BYTES);
        assertThat(records.stream()
                        .flatMap(record ->
                                ((StatusReport.FromAgent) Json.read(record, StatusReport.class)).allocations().stream())
                        .toList())
                .isEqualTo(statuses);
    }
}
