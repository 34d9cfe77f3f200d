package dev.caravan.agent.artifacts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArtifactSourceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://a.test/x.tgz?sig=a%2Bb+c&checksum=md5:1 | HTTP | https://a.test/x.tgz?sig=a%2Bb+c | ''
            https://me:pass@a.test/x.zip//bin/              | HTTP | https://a.test/x.zip             | bin
            git::https://a.test/r.git//jobs/x?ref=v1        | GIT  | https://a.test/r.git             | jobs/x
            git@a.test:team/r.git//x                        | GIT  | ssh://git@a.test/team/r.git      | x
            git::ssh://git@a.test:2222/r                    | GIT  | ssh://git@a.test:2222/r          | ''
            github.com/team/r/docs                          | GIT  | https://github.com/team/r        | docs
            """)
    void aSourceIsReadAsNomadDocumentsIt(String written, ArtifactSource.Protocol protocol, URI url, String subfolder)
            throws ArtifactFailure {
        assertThat(ArtifactSource.parse(written, Map.of()))
                .returns(protocol, ArtifactSource::protocol)
                .returns(url, ArtifactSource::url)
                .returns(subfolder, ArtifactSource::subfolder);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s3::https://a.test/b/k       | "s3" are not supported
            b.s3.amazonaws.com/k         | "s3" are not supported
            hg::https://a.test/r         | "hg" are not supported
            ftp://a.test/x               | "ftp" are not supported
            /srv/tool                    | "file" are not supported
            file:///srv/tool             | "file" are not supported
            git::file:///srv/repository  | "file" are not supported
            https://a.test/x.zip//../y   | may not contain ".."
            git::https://a.test/r?tag=1  | and not "tag"
            https://                     | not a URL
            """)
    void whatCannotBeFetchedIsRefusedByName(String written, String message) {
        assertThatThrownBy(() -> ArtifactSource.parse(written, Map.of())).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ' ', textBlock = """
            'http://a.test/v 1/[x]^.txt' http://a.test/v%201/%5Bx%5D%5E.txt
            http://a.test/x?f={"a"|1}&ok=%7B http://a.test/x?f=%7B%22a%22%7C1%7D&ok=%7B
            http://a.test/100%/grün?p=5% http://a.test/100%25/gr%C3%BCn?p=5%25
            http://me:p^ss@[::1]:81/x?a[0]=1#top http://[::1]:81/x?a%5B0%5D=1
            """)
    void whatABrowserTakesIsEscaped(String written, String sent) throws ArtifactFailure {
        assertThat(ArtifactSource.parse(written, Map.of()).url()).hasToString(sent);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ' ', textBlock = """
            http://a.test/d/x?old ?new=| http://a.test/d/x?new=%7C
            http://a.test/d/x '../a b' http://a.test/a%20b
            http://a.test x http://a.test/x
            http://a.test/x //b.test/grÃ¼n#top http://b.test/gr%C3%BCn
            """)
    void aRedirectIsFollowedAsByABrowser(URI from, String location, String next) throws Exception {
        assertThat(LenientUrls.resolve(from, location)).hasToString(next);
    }

    @Test
    void aChecksumFileIsReadInBothStyles() throws ArtifactFailure {
        String sum = "ab".repeat(32);
        String other = "\uFEFF" + "0".repeat(64) + "  my-tool.zip\r\n";

        assertThat(Checksum.find(other + sum + " *dist/tool.zip\r\n", "tool.zip")
                        .hex())
                .isEqualTo(sum);
        assertThat(Checksum.find(other + "SHA256 (tool.zip) = " + sum, "tool.zip")
                        .hex())
                .isEqualTo(sum);
        assertThatThrownBy(() -> Checksum.find(other, "tool.zip")).hasMessageContaining("no line for");
        assertThatThrownBy(() -> Checksum.parse("sha512:" + sum)).hasMessageContaining("hex digits");
    }
}
