package dev.caravan.model.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.json.Json;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressesTest {
    @ParameterizedTest
    @CsvSource({
        "10.8.0.7, 10.8.0.7, 10.8.0.7:80",
        "2001:DB8:0:0:0:0:0:5, 2001:db8::5, [2001:db8::5]:80",
        "[::1], ::1, [::1]:80",
        "010.0.0.08, 10.0.0.8, 10.0.0.8:80",
        "::ffff:10.0.0.1, 10.0.0.1, 10.0.0.1:80",
        "fe80::1%1, fe80::1, [fe80::1]:80",
        "::, ::, [::]:80",
        "1:0:0:2:3:0:0:4, 1::2:3:0:0:4, [1::2:3:0:0:4]:80",
        "1:0:0:2:0:0:0:3, 1:0:0:2::3, [1:0:0:2::3]:80",
        "1:0:2:3:4:5:6:7, 1:0:2:3:4:5:6:7, [1:0:2:3:4:5:6:7]:80",
        "fd00:0:0:0:0:0:0:0, fd00::, [fd00::]:80"
    })
    void anAddressHasOneSpellingAndBracketsOnlyBesideAPort(String written, String bare, String withPort) {
        assertThat(IpAddress.of(written)).hasToString(bare);
        assertThat(IpAddress.of(written).withPort(80)).isEqualTo(withPort);
        assertThat(Json.read(Json.bytes(IpAddress.of(written)), IpAddress.class))
                .isEqualTo(IpAddress.of(bare));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "8080",
                "10.1",
                "localhost",
                "a.b.c.d",
                "10.0.0.256",
                "1::2::3",
                "1.2.3",
                "0x7f.0.0.1",
                "10.0.0.*",
                "10.0.0.1-5",
                " 10.0.0.1",
                "10.0.0.1/8",
                "[10.0.0.1]",
                "::1 ",
                "::1/128",
                "::*",
                "::1-5",
                "1:2:3",
                ":",
                "::ffff:1.2.3",
                "0b0000000000000001::",
                "10.0.0.1:80"
            })
    void namesAndNumbersAreNotAddresses(String text) {
        assertThat(IpAddress.tryParse(text)).isEmpty();
    }

    @Test
    void whateverHasAColonIsReadAsTheJdkReadsIt() {
        var random = new Random(1);
        List<String> pieces =
                List.of(":", ":", "::", "0:", "1:", "0:0:0:", "ffff:", "aB", "0", "00f", "1.2.3.4", "1.2", ".");
        int addresses = 0;
        for (int i = 0; i < 20_000; i++) {
            String text = random.ints(random.nextInt(2, 9), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            if (text.contains(":")) {
                Optional<InetAddress> read = IpAddress.tryParse(text).map(IpAddress::value);
                assertThat(read).as(text).isEqualTo(byTheJdk(text));
                addresses += read.isPresent() ? 1 : 0;
            }
        }
        assertThat(addresses).isGreaterThan(500);
    }

    private static Optional<InetAddress> byTheJdk(String text) {
        try {
            return Optional.of(InetAddress.ofLiteral(text));
        } catch (IllegalArgumentException notLiteral) {
            return Optional.empty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "10.1.2.3/8, 10.255.0.1, true",
        "10.0.0.0/8, 11.0.0.0, false",
        "010.0.0.0/8, 10.0.0.1, true",
        "0.0.0.0/0, ::1, false",
        "::/0, 10.0.0.1, false",
        "2001:db8::/32, 2001:db8::5, true"
    })
    void aRangeHoldsOnlyAddressesOfItsFamilyAndPrefix(String range, String address, boolean held) {
        assertThat(IpRange.parse(range).contains(IpAddress.of(address))).isEqualTo(held);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "/8",
                "10.0.0.0",
                "10/8",
                "10.1.2/8",
                "10.0.0.0/33",
                "10.*.0.0/8",
                "10.0.0.0/255.0.0.0",
                "localhost/8",
                "0b00001010.0.0.0/8",
                "::/129"
            })
    void aRangeIsAWholeAddressAndALength(String text) {
        assertThatThrownBy(() -> IpRange.parse(text)).hasMessageContaining("is not a range of addresses");
    }

    @Test
    void portRangesMayStartAtZero() {
        PortRanges ranges = PortRanges.parse("0-1024, 8500 - 8600,9000");
        assertThat(ranges).hasToString("0-1024,8500-8600,9000");
        assertThat(ranges.containing(8600)).contains(new PortRanges.Range(8500, 8600));
        assertThat(ranges.containing(8601)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"90-80", "65536", "-1", "http", "1-2-3"})
    void aBadRangeIsNamed(String part) {
        assertThatThrownBy(() -> PortRanges.parse("22," + part)).hasMessageContaining('"' + part + '"');
    }
}
