package dev.caravan.api.features.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.keys.Sealed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyringTest {
    private static final byte[] PLAIN = {1, 2, 3};

    private final String key = Keyring.newKey();
    private final Sealed sealed = new Keyring("keys", key).seal(PLAIN, "variable a");

    @Test
    void anyKeyOfAnOrdinaryFileOpensAndTheFirstSeals() {
        var keyring = new Keyring("keys", "\uFEFF# new\r\n" + Keyring.newKey() + "\r\n\r\n\t" + key + " \r\n");
        assertThat(keyring.open(sealed, "variable a")).isEqualTo(PLAIN);
        assertThat(keyring.isCurrent(sealed)).isFalse();
        assertThat(keyring.isCurrent(keyring.reseal(sealed, "variable a"))).isTrue();
    }

    @Test
    void whatWasMovedOrCutShortDoesNotOpen() {
        var keyring = new Keyring("keys", key);
        assertThatThrownBy(() -> keyring.open(sealed, "variable b")).hasMessageContaining("damaged");
        for (int length : new int[] {0, 8, 20, 40}) {
            var cut = new Sealed(sealed.keyId(), sealed.box().substring(0, length));
            assertThatThrownBy(() -> keyring.open(cut, "variable a")).hasMessageContaining("damaged");
        }
    }

    @Test
    void aBadLineIsNamedAndNotQuoted() {
        assertThatThrownBy(() -> new Keyring("keys", key + "\n" + key.substring(4)))
                .hasMessageStartingWith("line 2 of the key file keys")
                .hasMessageNotContaining(key.substring(4));
    }

    @Test
    void aNewFileIsPrivateAndNeverReplaced(@TempDir Path folder) throws IOException {
        var file = new KeyFile(folder.resolve("new/keys"));
        file.createIfAbsent();
        Sealed first = file.read().seal(PLAIN, "");
        file.createIfAbsent();
        assertThat(file.read().open(first, "")).isEqualTo(PLAIN);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file.path())))
                .isEqualTo("rw-------");
    }
}
