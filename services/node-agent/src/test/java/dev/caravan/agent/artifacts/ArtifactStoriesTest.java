package dev.caravan.agent.artifacts;

import static dev.caravan.agent.Jobs.NO_RESTART;
import static dev.caravan.agent.Jobs.batch;
import static dev.caravan.agent.Jobs.shell;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.caravan.agent.Jobs;
import dev.caravan.agent.Needs;
import dev.caravan.agent.alloc.Story;
import dev.caravan.agent.files.Unpacker;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.id.AllocId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArtifactStoriesTest extends Story {
    private static final ArtifactLimits LIMITS =
            new ArtifactLimits(100_000, new Unpacker.Limits(200_000, 20), Duration.ofSeconds(20), Duration.ofMillis(1));

    private static final Map<String, Byte> KINDS =
            Map.of("twice", TarConstants.LF_LINK, "dev/null", TarConstants.LF_CHR);

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer server;

    @BeforeEach
    void startServer() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.start();
        node.features = () -> List.of(new ArtifactFeature(LIMITS));
        node.startAgent();
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    @Test
    void archivesOfEveryKindAreUnpackedWithTheirModesAndLinks() throws Exception {
        byte[] tar = tar("./", "bin/tool=echo ran", "lib/link->../bin/tool");
        var zip = new ByteArrayOutputStream();
        try (var out = new ZipArchiveOutputStream(zip)) {
            var entry = new ZipArchiveEntry("top-1.0/lib/link");
            entry.setUnixMode(0100755);
            out.putArchiveEntry(entry);
            out.write("echo ran".getBytes(UTF_8));
            out.closeArchiveEntry();
        }

        AllocId id = run(
                "for kind in local/? $NOMAD_ALLOC_DIR; do $kind/lib/link; done; sh secrets/lib/link; cat local/single",
                artifact(serve("a.tar", tar), "destination = \"local/a\""),
                artifact(serve("b.tar.gz", packed("gz", tar)), "destination = \"local/b\""),
                artifact(serve("c.tbz2", packed("bzip2", tar)), "destination = \"local/c\""),
                artifact(serve("d.tar.xz", packed("xz", tar)), "destination = \"secrets\""),
                artifact(serve("e", packed("zstd", tar)) + "?archive=tar.zst", "destination = \"${NOMAD_ALLOC_DIR}\""),
                artifact(serve("f.zip", zip.toByteArray()) + "//top-*", "destination = \"local/f\""),
                artifact(serve("single.gz", packed("gz", "one".getBytes(UTF_8)))));

        assertThat(node.log(id, "main")).as("%s", node.events(id, "main")).isEqualTo("ran\n".repeat(6) + "one");
    }

    @Test
    void theCompressionOfATransferIsUndoneAndThatOfTheFileIsKept() throws Exception {
        byte[] text = "text ".getBytes(UTF_8);
        byte[] tgz = packed("gz", tar("once=text "));
        byte[] again = packed("gz", tar("again=text "));
        byte[] zlib = packed("deflate", text);

        AllocId id = run(
                "cd local; cat gzip zlib bare zstd label once again; gzip -t kept.tgz && tar tf kept.tgz",
                artifact(encoded("gzip", "GZIP, aws-chunked", packed("gz", text)) + checksum(text)),
                artifact(encoded("zlib", "deflate", zlib)),
                artifact(encoded("bare", "deflate", Arrays.copyOfRange(zlib, 2, zlib.length - 4))),
                artifact(encoded("zstd", "zstd", packed("zstd", text))),
                artifact(encoded("label", "UTF-8", text)),
                artifact(encoded("once.tar.gz", "x-gzip", tgz) + checksum(tgz)),
                artifact(encoded("again.tgz", "gzip", packed("gz", again)) + checksum(again)),
                artifact(encoded("kept.tgz", "gzip", tgz) + "?archive=false"));

        assertThat(node.log(id, "main")).as("%s", node.events(id, "main")).isEqualTo("text ".repeat(7) + "once\n");
    }

    @Test
    void whatTarTakesIsUnpackedAndNoLinkLetsAnythingOut(@TempDir Path outside) throws Exception {
        byte[] system = tar(
                "usr/lib/",
                "lib->usr/lib",
                "lib/",
                "lib/a=1",
                "/etc/b=2",
                "twice=3",
                "twice->twice",
                "dev/null->",
                "out->" + outside,
                "up->../../../..");
        String first = artifact(serve("system.tar.gz", system));

        AllocId id = run(
                "cd local; cat usr/lib/a etc/b twice c; readlink out up; ls dev",
                first,
                artifact(serve("misnamed.tar", packed("xz", tar("c=4")))));
        AllocId later = run("true", first, artifact(serve("later.tar", tar("out/stray=x"))));

        assertThat(node.log(id, "main"))
                .as("%s", node.events(id, "main"))
                .isEqualTo("1234" + outside + "\n../../../..\n");
        assertThat(failure(later)).contains("escapes the allocation's folder");
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    void aFlakyServerIsAskedAgainAndARestartFetchesNothingTwice() throws Exception {
        byte[] content = "content".getBytes(UTF_8);
        server.createContext("/flaky", exchange -> {
            requests.add("flaky " + exchange.getRequestURI().getQuery());
            exchange.sendResponseHeaders(requests.size() < 3 ? 503 : 200, content.length);
            exchange.getResponseBody().write(content);
            exchange.close();
        });
        String sum =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
        String options = "options {\n checksum = \"sha256:" + sum + "\"\n version = \"2\"\n}";

        AllocId id = node.run(batch(
                "restart {\n attempts = 1\n delay = \"1ms\"\n}",
                shell(
                        "main",
                        "cat local/x/named; false",
                        artifact(url("flaky"), "mode = \"file\"", "destination = \"local/x/named\"", options))));

        node.await(id, ClientStatus.FAILED);
        assertThat(node.log(id, "main")).isEqualTo("contentcontent");
        assertThat(requests).hasSize(3).containsOnly("flaky version=2");
    }

    @Test
    void aDamagedNoteDoesNotUndoWhatATaskDidToItsArtifact() throws Exception {
        AllocId id = node.run(Jobs.service(shell(
                "main",
                "cat local/a; echo changed > local/a; " + Jobs.LOOP,
                artifact(serve("a", "fetched\n".getBytes(UTF_8))))));
        node.await(id, ClientStatus.RUNNING);
        node.awaitLog(id, "main", "fetched\nready");
        Files.writeString(node.data.resolve("notes/" + id + "/main/artifacts-fetched.json"), "");

        node.handle(id).restart("main");

        node.awaitLog(id, "main", "fetched\nready\nchanged\nready");
        node.await(id, _ -> node.events(id, "main").stream().anyMatch(it -> it.startsWith("Note Damaged")));
    }

    @Test
    void credentialsGoToTheSourceAloneAndIntoNoEvent() throws IOException {
        var other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        HttpHandler handler = exchange -> {
            var headers = exchange.getRequestHeaders();
            requests.add(headers.getFirst("Authorization") + " " + headers.getFirst("X-Key"));
            exchange.getResponseHeaders()
                    .add("Location", "http://127.0.0.1:" + other.getAddress().getPort() + "/x");
            exchange.sendResponseHeaders(requests.size() == 1 ? 302 : 404, -1);
            exchange.close();
        };
        server.createContext("/x", handler);
        other.createContext("/x", handler);
        other.start();
        try {
            AllocId id = run(
                    "true",
                    artifact(url("x?token=hush").replace("://", "://me:hush@"), "headers { X-Key = \"hush\" }"));

            assertThat(requests).containsExactly("Basic bWU6aHVzaA== hush", "null null");
            assertThat(failure(id))
                    .contains(url("x") + "\": the server answered 404")
                    .doesNotContain("hush");
        } finally {
            other.stop(0);
        }
    }

    @Test
    void whatIsWrongWithAnArtifactIsNamedAndNothingOfItReachesTheTask() throws Exception {
        String big = "big=" + "x".repeat(300_000);
        String[] many = IntStream.range(0, 21).mapToObj(i -> i + "=x").toArray(String[]::new);
        var cases = new HashMap<>(Map.of(
                artifact(serve("up.tar", tar("a=x", "../../up=x"))),
                "escapes the folder",
                artifact(serve("through.tar", tar("link->" + node.data, "link/up=x"))),
                "behind a link",
                artifact(serve("link.tar", tar("a=x", "here->.", "link->here/..", "link/up=x"))),
                "behind a link",
                artifact(serve("big.tgz", packed("gz", tar(big)))),
                "more than the limit of 200000 bytes",
                artifact(serve("many.tar", tar(many))),
                "limit of 20 entries",
                artifact(serve("long", big.getBytes(UTF_8))),
                "larger than the limit of 100000 bytes",
                artifact(serve("page.zip", "<html>".getBytes(UTF_8))),
                "cannot be unpacked as zip",
                artifact(serve("sum", new byte[1]) + "?checksum=md5:" + "0".repeat(32)),
                "checksum does not match",
                artifact(url("sum"), "destination = \"${NOMAD_META_to}\"") + "meta { to = \"../../up\" }",
                "escapes the allocation's folder"));
        cases.put(artifact(serve("name.tgz", packed("gz", tarWithAVeryLongName()))), "headers are longer than");

        cases.put(artifact(encoded("bomb", "gzip", packed("gz", big.getBytes(UTF_8)))), "larger than the limit");
        cases.put(artifact(encoded("brotli", "br", new byte[1])), "Content-Encoding br");
        cases.put(artifact(encoded("false", "gzip", new byte[9])), "not encoded as");
        cases.put(artifact(serve("mode.tar", tar("link->" + node.data, "link/"))), "behind a link");
        cases.forEach((artifact, message) -> {
            AllocId id = run("true", artifact);
            assertThat(failure(id)).contains(message);
            assertThat(node.path(id, "main/local")).isEmptyDirectory();
        });
        assertThat(node.data.resolve("up")).doesNotExist();
    }

    @Test
    void aRepositoryIsClonedAtItsRef(@TempDir Path folder) throws Exception {
        String script = """
                git init -q r && cd r && mkdir docs && echo one > docs/f && git add . && git commit -qm one && git tag v1
                echo two > docs/f && git commit -qam two && git update-server-info
                """;
        var git = new ProcessBuilder("sh", "-ec", script)
                .directory(folder.toFile())
                .redirectErrorStream(true);
        Stream.of("AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL")
                .forEach(it -> git.environment().put("GIT_" + it, "test"));
        assertThat(git.start().waitFor()).isZero();
        int port = Jobs.freePort();
        Process daemon = new ProcessBuilder(
                        "git",
                        "daemon",
                        "--verbose",
                        "--export-all",
                        "--listen=127.0.0.1",
                        "--port=" + port,
                        "--base-path=" + folder)
                .start();
        try {
            assertThat(daemon.errorReader().readLine()).contains("Ready");
            String source = "git::git://127.0.0.1:" + port + "/r";

            AllocId id = run(
                    "cat local/a/docs/f local/b/f local/c/docs/f",
                    artifact(source, "destination = \"local/a\""),
                    artifact(source + "//docs?ref=v1", "destination = \"local/b\""),
                    artifact(source, "destination = \"local/c\"", "options {\n ref = \"v1\"\n depth = 1\n}"));

            assertThat(node.log(id, "main")).as("%s", node.events(id, "main")).isEqualTo("two\none\none\n");
            String guarded = serveWithPassword(folder.resolve("r/.git"));
            AllocId overHttp = run("cat local/docs/f local/.git/config", artifact("git::" + guarded));
            assertThat(node.log(overHttp, "main"))
                    .as("%s", node.events(overHttp, "main"))
                    .startsWith("two\n")
                    .doesNotContain("hush");
            assertThat(failure(run("true", artifact(source + "?ref=v9")))).contains("v9");
        } finally {
            daemon.descendants().forEach(ProcessHandle::destroy);
            daemon.destroy();
        }
    }

    @Test
    void anUnknownCertificateIsRefusedUnlessTheJobSaysInsecure(@TempDir Path folder) throws Exception {
        Path store = folder.resolve("keys.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Process making = new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=other",
                        "-storepass",
                        "secret",
                        "-keystore",
                        store.toString())
                .start();
        assertThat(making.waitFor()).isZero();
        var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(store.toFile(), "secret".toCharArray()), "secret".toCharArray());
        var tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        server.stop(0);
        var secure = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        secure.setHttpsConfigurator(new HttpsConfigurator(tls));
        server = secure;
        server.start();
        String source = serve("f", "fetched".getBytes(UTF_8)).replace("http:", "https:");

        assertThat(failure(run("true", artifact(source)))).contains("certific");
        assertThat(node.log(run("cat local/f", artifact(source, "insecure = true")), "main"))
                .isEqualTo("fetched");
    }

    @Test
    void chownGivesTheFilesToTheTasksUser() throws Exception {
        Needs.driver(node.drivers.get("exec"));
        String artifact = artifact(serve("a.tar", tar("d/f=x")), "chown = true");

        AllocId id =
                node.run(batch(NO_RESTART, Jobs.task("main", "exec", "", "stat -c %U /local/d /local/d/f", artifact)));

        node.await(id, ClientStatus.COMPLETE);
        assertThat(node.log(id, "main")).isEqualTo("nobody\nnobody\n");
    }

    private AllocId run(String script, String... artifacts) {
        AllocId id = node.run(batch(NO_RESTART, shell("main", script, artifacts)));
        node.await(id, it -> it.clientStatus().isTerminal());
        return id;
    }

    private String failure(AllocId id) {
        assertThat(node.task(id, "main").startedAt()).isNull();
        return node.events(id, "main").stream()
                .filter(it -> it.startsWith("Failed Artifact Download"))
                .findFirst()
                .orElseThrow();
    }

    private static String artifact(String source, String... more) {
        return "artifact {\n source = \"" + source + "\"\n" + String.join("\n", more) + "\n}\n";
    }

    private String url(String name) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + name;
    }

    private String serve(String name, byte[] content) {
        server.createContext("/" + name, exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(content);
            exchange.close();
        });
        return url(name);
    }

    private String encoded(String name, String encoding, byte[] content) {
        server.createContext("/" + name, exchange -> {
            exchange.getResponseHeaders().add("Content-Encoding", encoding);
            exchange.sendResponseHeaders(200, content.length);
            exchange.getResponseBody().write(content);
            exchange.close();
        });
        return url(name);
    }

    private static String checksum(byte[] content) throws Exception {
        return "?checksum=sha256:"
                + HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
    }

    private String serveWithPassword(Path repository) {
        server.createContext("/r", exchange -> {
            Path file = repository.resolve(exchange.getRequestURI().getPath().substring("/r/".length()));
            boolean known =
                    Objects.equals(exchange.getRequestHeaders().getFirst("Authorization"), "Basic bWU6aHVzaA==");
            if (known && Files.isRegularFile(file)) {
                exchange.sendResponseHeaders(200, 0);
                Files.copy(file, exchange.getResponseBody());
            } else {
                exchange.sendResponseHeaders(known ? 404 : 403, -1);
            }
            exchange.close();
        });
        return url("r").replace("://", "://me:hush@");
    }

    /** Each entry is {@code folder/}, {@code file=content} or {@code link->target}, unless {@link #KINDS} names it. */
    private static byte[] tar(String... entries) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(bytes)) {
            for (String written : entries) {
                String[] parts = written.split("=|->", 2);
                boolean link = written.contains("->");
                byte kind = KINDS.getOrDefault(parts[0], TarConstants.LF_SYMLINK);
                var entry = link ? new TarArchiveEntry(parts[0], kind) : new TarArchiveEntry(parts[0], true);
                byte[] content = link || parts.length == 1 ? new byte[0] : parts[1].getBytes(UTF_8);
                entry.setLinkName(link ? parts[1] : "");
                entry.setMode(0755);
                entry.setSize(content.length);
                tar.putArchiveEntry(entry);
                tar.write(content);
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] tarWithAVeryLongName() throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(bytes)) {
            var name = new TarArchiveEntry("././@LongLink", TarConstants.LF_GNUTYPE_LONGNAME);
            name.setSize(2 << 20);
            tar.putArchiveEntry(name);
            tar.write(new byte[2 << 20]);
            tar.closeArchiveEntry();
        }
        return bytes.toByteArray();
    }

    private static byte[] packed(String kind, byte[] content) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new CompressorStreamFactory().createCompressorOutputStream(kind, bytes)) {
            out.write(content);
        }
        return bytes.toByteArray();
    }
}
