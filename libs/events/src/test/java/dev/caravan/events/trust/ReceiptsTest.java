package dev.caravan.events.trust;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ReceiptsTest {
    private final Receipts receipts = new Receipts("token", "cluster");
    private final Position position = new Position("timeline", 1, 10, 50);
    private final HeldReceipts held = new HeldReceipts();

    @Test
    void onlyWhatThisClusterIssuedCounts() {
        String receipt = receipts.issue(position);

        assertThat(receipts.verified(receipt)).contains(position);
        assertThat(List.of(
                        receipt.replace("/50/", "/51/"),
                        new Receipts("other", "cluster").issue(position),
                        new Receipts("token", "other").issue(position),
                        "timeline/1/10/99999999999999999999/x",
                        ""))
                .allSatisfy(it -> assertThat(receipts.verified(it)).isEmpty());
    }

    @Test
    void theFurthestReceiptOfEachOfTheLastRunsIsKept() {
        for (int run = 0; run <= HeldReceipts.MOST; run++) {
            for (int index : List.of(1, 3, 2)) {
                held.add(receipts.issue(new Position("timeline", 1, run, index)));
            }
        }

        assertThat(held.text().split(",", -1))
                .extracting(it -> receipts.verified(it).orElseThrow())
                .allMatch(it -> it.index() == 3)
                .extracting(Position::run)
                .containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void whatIsDamagedIsLeftOut() {
        held.add("\0junk," + receipts.issue(position) + ",\n");

        assertThat(held.text()).isEqualTo(receipts.issue(position));
    }
}
