package dev.caravan.model.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.format.Default;
import dev.caravan.model.format.Since;
import dev.caravan.model.job.Task;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** These tests play a change of format: {@code Before} is a record as it was released, and {@code After} has grown. */
class FormatChangeTest {
    enum Mode {
        OLD,
        @Since(2)
        NEW
    }

    record Limits(@Default("1m30s") Duration patience, List<String> names) {}

    record Before(String name, Mode mode, int last) {}

    record After(
            String name,
            @Since(2) @Default("3") int retries,
            Mode mode,
            @Since(2) @Default("old") Mode fallback,
            @Since(2) Limits limits,
            @Since(2) Map<String, String> labels,
            @Since(2) @Nullable String note,
            int last) {}

    record Holder(Map<String, List<After>> groups) {}

    private static final String STORED = Json.text(new Before("a", Mode.OLD, 7));
    private static final Limits NO_LIMITS = new Limits(Duration.ofSeconds(90), List.of());

    @Test
    void aMissingMemberReadsAsItsDefault() {
        assertThat(Json.read(STORED, After.class)).isEqualTo(after(3, Mode.OLD));
    }

    @Test
    void aDefaultIsNotTakenFromTheRecordThatWasReadBefore() {
        for (int retries : List.of(5, 3, 5, 5, 3, 3)) {
            assertThat(Json.read(Json.text(after(retries, Mode.OLD)), After.class))
                    .isEqualTo(after(retries, Mode.OLD));
        }
    }

    @Test
    void aStoredTaskThatLacksMembersGetsThoseOfAnEmptyBlock() {
        Task task = Json.read("{\"Name\": \"web\"}", Task.class);
        assertThat(task.killTimeout()).isEqualTo(Duration.ofSeconds(5));
        assertThat(task.templates()).isEmpty();
        assertThat(task.killSignal()).isEmpty();
        assertThat(task.resources().memoryMb()).isEqualTo(300);
        assertThat(task.vault()).isNull();
    }

    @Test
    void aRecordThatUsesNothingNewIsWrittenAsBefore() {
        assertThat(Json.text(after(3, Mode.OLD))).isEqualTo(STORED);
        FormatGate.require(1, "thing", after(3, Mode.OLD));
    }

    @Test
    void whatIsNewIsRefusedByNameUntilTheLevelHasIt() {
        var holder = new Holder(Map.of("web", List.of(after(3, Mode.OLD), after(4, Mode.OLD))));
        assertThatThrownBy(() -> FormatGate.require(1, "job", holder))
                .hasMessage("job.Groups.web.Retries needs format 2, and the cluster is still at format 1");
        assertThatThrownBy(() -> FormatGate.require(1, "thing", after(3, Mode.NEW)))
                .hasMessageStartingWith("thing.Mode = \"NEW\" needs format 2");
        FormatGate.require(2, "job", holder);
    }

    @Test
    void aReportLosesWhatTheLevelLacks() {
        assertThat(FormatGate.lowered(1, after(4, Mode.OLD), After.class)).isEqualTo(after(3, Mode.OLD));
        assertThat(FormatGate.lowered(2, after(4, Mode.OLD), After.class)).isEqualTo(after(4, Mode.OLD));
    }

    private static After after(int retries, Mode mode) {
        return new After("a", retries, mode, Mode.OLD, NO_LIMITS, Map.of(), null, 7);
    }
}
