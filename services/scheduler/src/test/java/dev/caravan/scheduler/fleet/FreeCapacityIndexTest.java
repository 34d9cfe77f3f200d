package dev.caravan.scheduler.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FreeCapacityIndexTest {
    @Test
    void itFindsWhatAScanWouldFind() {
        var random = new Random(1);
        var index = new FreeCapacityIndex();
        long[] cpu = new long[300];
        long[] memory = new long[300];
        for (int round = 1; round < 5000; round++) {
            int position = random.nextInt(Math.min(round, cpu.length));
            cpu[position] = random.nextInt(100);
            memory[position] = random.nextInt(100);
            index.set(position, cpu[position], memory[position]);

            int from = random.nextInt(cpu.length);
            int wantedCpu = random.nextInt(1, 101);
            int wantedMemory = random.nextInt(1, 101);
            int scanned = IntStream.range(from, cpu.length)
                    .filter(each -> cpu[each] >= wantedCpu && memory[each] >= wantedMemory)
                    .findFirst()
                    .orElse(FreeCapacityIndex.NONE);
            assertThat(index.next(from, wantedCpu, wantedMemory)).isEqualTo(scanned);
        }
    }
}
