package dev.caravan.cli.logs;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskLogReaderTest {
    @ParameterizedTest
    @CsvSource({"a|b|c|, 2, b|c|", "a|b|c, 1, c", "a||, 1, |", "a|b, 9, a|b", "a|, 0, ''", "'', 3, ''"})
    void findsTheLastLines(String log, int lines, String expected) {
        int start = TaskLogReader.startOfLast(lines, log.replace('|', '\n').getBytes(StandardCharsets.UTF_8));

        assertThat(log.substring(start)).isEqualTo(expected);
    }
}
