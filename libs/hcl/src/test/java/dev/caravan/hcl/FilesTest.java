package dev.caravan.hcl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.hcl.diagnostic.SourceText;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.crypto.Cipher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesTest {
    @TempDir
    Path folder;

    @Test
    void readsFromTheCallersFolder() throws IOException {
        Files.createDirectories(folder.resolve("conf/deep"));
        Files.writeString(folder.resolve("conf/a.txt"), "é${x}");
        Files.writeString(folder.resolve("conf/deep/b.txt"), "");

        assertThat(value("[file(\"conf/a.txt\"), filebase64(\"conf/a.txt\"), fileexists(\"b\")]"))
                .isEqualTo("['é${x}', 'w6kke3h9', false]");
        assertThat(value("[fileset(\"conf\", \"**/*.txt\"), fileset(\".\", \"conf/*\")]"))
                .isEqualTo("[['a.txt', 'deep/b.txt'], ['conf/a.txt']]");
        assertThat(value("abspath(\"x/../y\")")).isEqualTo("'" + folder.resolve("y") + "'");
        assertThatThrownBy(() -> value("file(\"b\")")).hasMessageContaining("there is no file \"b\" in " + folder);
    }

    @Test
    void decryptsWithEitherFormOfKey() throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(1024);
        KeyPair pair = generator.generateKeyPair();
        Cipher cipher = Cipher.getInstance("RSA/ECB/PKCS1Padding");
        cipher.init(Cipher.ENCRYPT_MODE, pair.getPublic());
        Files.write(folder.resolve("secret"), cipher.doFinal("oasis".getBytes(StandardCharsets.UTF_8)));
        byte[] pkcs8 = pair.getPrivate().getEncoded();
        byte[] pkcs1 = Arrays.copyOfRange(pkcs8, 26, pkcs8.length);

        for (var form : Map.of("PRIVATE KEY", pkcs8, "RSA PRIVATE KEY", pkcs1).entrySet()) {
            String body = Base64.getMimeEncoder().encodeToString(form.getValue());
            Files.writeString(
                    folder.resolve("key"),
                    "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n".formatted(form.getKey(), body));
            assertThat(value("rsadecrypt(filebase64(\"secret\"), file(\"key\"))"))
                    .isEqualTo("'oasis'");
        }
    }

    private String value(String expression) {
        return Reader.show(HclReader.evaluate(
                SourceText.of("test", expression), new HclInputs(Map.of(), List.of(), Map.of(), folder, _ -> false)));
    }
}
