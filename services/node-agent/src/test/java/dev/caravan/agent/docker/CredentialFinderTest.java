package dev.caravan.agent.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredentialFinderTest {
    @TempDir
    Path folder;

    static Path helper(Path folder, String script) throws IOException {
        return Files.setAttribute(
                Files.writeString(folder.resolve("helper"), "#!/bin/sh\n" + script + "\n"), "unix:mode", 0700);
    }

    private RegistryCredentials find(String image, String config) throws Exception {
        Path file = Files.writeString(folder.resolve("config.json"), config);
        return new CredentialFinder(new DockerSettings.Auth(Optional.of(file), Optional.empty()))
                .find(new ImageName(image));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            redis,                            docker.io,         redis:latest
            team/tool:1,                      docker.io,         team/tool:1
            index.docker.io/library/redis:7,  docker.io,         index.docker.io/library/redis:7
            localhost/tool,                   localhost,         localhost/tool:latest
            images.test:5000/tool,            images.test:5000,  images.test:5000/tool:latest
            images.test/a/b@sha256:00,        images.test,       images.test/a/b@sha256:00
            """)
    void anImagesNameTellsItsRegistry(String written, String registry, String reference) {
        assertThat(new ImageName(written).registry()).isEqualTo(registry);
        assertThat(new ImageName(written).reference()).isEqualTo(reference);
    }

    @Test
    void aRegistryGetsOnlyItsOwnCredentials() throws Exception {
        String config = "\uFEFF" + """
                {"auths": {"https://index.docker.io/v1/": {"auth": "aHViOmE6Yg=="},\r
                           "https://images.test": {"identitytoken": "token"}}}""";

        assertThat(find("redis", config))
                .isEqualTo(new RegistryCredentials("hub", "a:b", "", "", "https://index.docker.io/v1/"));
        assertThat(find("images.test/tool", config).identityToken()).isEqualTo("token");
        assertThat(find("images.test:5000/tool", config).headers()).isEmpty();
    }

    @Test
    void aHelperIsAskedForTheServerAndComesBeforeTheFile() throws Exception {
        Path helper = helper(folder, """
                [ "$1 $(cat)" = "get images.test" ] || { echo credentials not found in native keychain; exit 1; }
                echo '{"Username": "<token>", "Secret": "fresh"}'""");
        String stored = "\"auths\": {\"images.test\": {\"auth\": \"YTpi\"}, \"other.test\": {\"auth\": \"YTpi\"}}}";

        assertThat(find("images.test/tool", "{\"credHelpers\": {\"images.test\": \"" + helper + "\"}, " + stored)
                        .identityToken())
                .isEqualTo("fresh");
        assertThat(find("other.test/tool", "{\"credsStore\": \"" + helper + "\", " + stored)
                        .password())
                .isEqualTo("b");
    }

    @Test
    void anErrorNamesThePlaceAndQuotesNoSecret() throws Exception {
        Path helper = helper(folder, "echo '{\"Secret\": \"hush\"}'; echo expired >&2; exit 3");

        assertThatThrownBy(() -> find("redis", "{\n\"auths\": hush}"))
                .hasMessageEndingWith("config.json is not JSON, at line 2")
                .hasNoCause();
        assertThatThrownBy(() -> find("redis", "{\"auths\": {\"docker.io\": {\"auth\": \"hush\"}}}"))
                .hasMessageEndingWith("the auth of docker.io is not user:password in base64");
        assertThatThrownBy(() -> find("redis", "{\"credsStore\": \"" + helper + "\"}"))
                .hasMessageEndingWith("failed with status 3: expired");
        assertThatThrownBy(() -> find("redis", "{\"credsStore\": \"not-installed\"}"))
                .hasMessageContaining("docker-credential-not-installed");
    }
}
