package dev.caravan.agent.linux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.caravan.agent.driver.Mount;
import dev.caravan.agent.driver.Run;
import dev.caravan.agent.driver.TestTask;
import dev.caravan.agent.files.Disk;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;

/** The exec and java drivers, which need root. */
class ExecTest extends ProcessContract {
    private static final String CAPABILITIES = "grep -E 'CapEff|CapBnd' /proc/self/status | cut -f2 | sort -u";

    ExecTest() {
        super("exec");
    }

    private static Mount mount(Path source, String target, boolean readOnly) {
        return new Mount(source, target, readOnly, Mount.Propagation.PRIVATE, "");
    }

    @Test
    void aTaskHasTheCapabilitiesThatItAsksForAndTheOperatorAllows() throws Exception {
        assertThat(task("", CAPABILITIES).lines()).as("net_bind_service").containsExactly("0000000000000400");
        assertThat(task("cap_drop = [\"all\"]", CAPABILITIES).lines()).containsExactly("0000000000000000");
        assertThat(task("cap_drop = [\"all\"]\n cap_add = [\"CAP_CHOWN\", \"kill\"]", CAPABILITIES)
                        .lines())
                .containsExactly("0000000000000021");
        assertThatThrownBy(task("cap_add = [\"net_raw\"]", "true")::start)
                .hasMessageContaining("NET_RAW, which caravan.node.exec.allow-caps does not list");
        assertThatThrownBy(task("cap_drop = [\"net_rwa\"]", "true")::start)
                .hasMessageContaining("\"net_rwa\" is not a capability");
    }

    @Test
    void theMachinesSettingsAreReadOnlyAndTheTasksFoldersHoldNoDevices() throws Exception {
        List<String> mounts = task("", "cut -d' ' -f2,4 /proc/mounts").lines();

        for (String point : List.of("/proc/sys", "/sys", "/dev", "/etc", "/usr")) {
            assertThat(mounts).anyMatch(it -> it.startsWith(point + " ro,"));
        }
        for (String point : List.of("/", "/alloc")) {
            assertThat(mounts).anyMatch(it -> it.startsWith(point + " rw,nosuid,nodev"));
        }
    }

    @Test
    void theHostsPidAndIpcNamespacesNeedTheOperatorsConsent() throws Exception {
        String look = "readlink /proc/self/ns/pid /proc/self/ns/ipc";
        String pids = Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString();
        String ipc = Files.readSymbolicLink(Path.of("/proc/self/ns/ipc")).toString();

        assertThatThrownBy(task("pid_mode = \"host\"", look)::start).hasMessageContaining("exec.allow-host-modes");
        assertThatThrownBy(task("ipc_mode = \"host\"", look)::start).hasMessageContaining("exec.allow-host-modes");
        var usual = ProcessConfigs.defaults(false);
        var allowed = new ProcessSettings.Isolated(
                true,
                true,
                true,
                usual.exec().allowCaps(),
                usual.exec().denied(),
                usual.exec().systemFolders(),
                0);
        restartWith(new ProcessSettings(usual.rawExec(), allowed, allowed, Optional.empty()));

        assertThat(task("pid_mode = \"host\"", look).lines())
                .hasSize(2)
                .contains(pids)
                .doesNotContain(ipc);
        assertThat(task("ipc_mode = \"host\"", look).lines())
                .hasSize(2)
                .contains(ipc)
                .doesNotContain(pids);
        assertThatThrownBy(task("pid_mode = \"shared\"", "true")::start)
                .hasMessageContaining("must be private or host");
    }

    @Test
    void volumesAppearAnywhereEvenAmongTheHostsFolders() throws Exception {
        Path volume = Disk.folder(data.resolve("a volume"), 0777);
        Path file = Files.writeString(volume.resolve("outcome"), "hello\n");
        TestTask task = task("work_dir = \"/srv/data\"", """
                cat outcome /etc/caravan-test/outcome /srv/data/inner/outcome /one.txt; echo kept > new
                touch /etc/caravan-test/x /etc/y 2>&1 | grep -c Read-only; id -un""")
                .with(it -> it.withMounts(List.of(
                        mount(volume, "/srv/data/inner", true),
                        mount(volume, "srv/data", false),
                        mount(volume, "/etc/caravan-test", true),
                        mount(file, "/one.txt", true))));

        assertThat(task.lines()).containsExactly("hello", "hello", "hello", "hello", "2", "nobody");
        assertThat(volume.resolve("new")).hasContent("kept");
        assertThat(Path.of("/etc/caravan-test")).doesNotExist();
    }

    @Test
    void aSingleFileOfTheHostCanBeShownWithoutItsFolder() throws Exception {
        var usual = ProcessConfigs.defaults(false);
        var narrow = new ProcessSettings.Isolated(
                true,
                true,
                false,
                usual.exec().allowCaps(),
                usual.exec().denied(),
                List.of("/bin", "/etc/passwd", "/lib", "/lib64", "/usr"),
                0);
        restartWith(new ProcessSettings(usual.rawExec(), narrow, narrow, Optional.empty()));

        assertThat(task("", "ls /etc; id -un").lines()).containsExactly("passwd", "nobody");
    }

    @Test
    void aTaskCannotForkPastItsLimitAndItsNeighbourStillCan() throws Exception {
        var usual = ProcessConfigs.defaults(false);
        var few = new ProcessSettings.Isolated(
                true,
                true,
                false,
                usual.exec().allowCaps(),
                usual.exec().denied(),
                usual.exec().systemFolders(),
                20);
        restartWith(new ProcessSettings(usual.rawExec(), few, few, Optional.empty()));
        TestTask greedy = task("", """
                exec perl -e '$| = 1; for (1 .. 100) { defined($p = fork) or last; $p or sleep 600, exit; $n++ }
                print "$n ready"; sleep 600'""");

        Run run = greedy.ready();

        assertThat(greedy.output()).isEqualTo("19 ready");
        assertThat(task("", "echo forked | cat").lines()).containsExactly("forked");
        TestTask.kill(run);
    }

    @Test
    void theFilterDeniesNamespacesAndKeyringsAlsoToACommand() throws Exception {
        boolean amd64 = ProcFs.architecture().equals("amd64");
        // These are unshare for a user namespace and for files, keyctl, clone3 and io_uring_setup.
        String calls = """
                perl -e 'print syscall($$_[0], $$_[1], 0, 0) < 0 ? $! + 0 : 0, " "
                for [%1$d, 0x10000000], [%1$d, 0x400], [%2$d, 0], [435, 0], [425, 0]'""".formatted(amd64 ? 272 : 97, amd64 ? 250 : 219);
        TestTask task = task("", calls + "; echo ready; exec sleep 600");

        Run run = task.ready();

        assertThat(task.output()).isEqualTo("1 0 1 38 1 ready\n");
        assertThat(TestTask.ask(run, calls)).isEqualTo("1 0 1 38 1");
        TestTask.kill(run);
    }

    @Test
    void aCallOfAnotherAbiEndsTheProcess() throws Exception {
        assumeTrue(ProcFs.architecture().equals("amd64"), "needs amd64");
        // This maps and runs "mov eax, 20; int 0x80; ret", which is the 32-bit getpid.
        String script = """
                perl -MDynaLoader -e '$code = "\\xb8\\x14\\0\\0\\0\\xcd\\x80\\xc3"; $at = syscall(9, 0, 4096, 7, 0x22, -1, 0);
                pipe(R, W); syswrite W, $code; syscall(0, fileno(R), $at, 8);
                DynaLoader::dl_install_xsub("main::foreign", $at); foreign()'; echo status $?""";

        // A kernel that is built without that ABI answers with SIGSEGV.
        assertThat(task("", script).lines()).containsAnyOf("status 159", "status 139");
    }

    @Test
    void aLinkWhereAMountPointBelongsIsNotFollowed() throws Exception {
        Path outside = Files.createDirectory(data.resolve("outside"));
        TestTask task = task("", "true").with(it -> it.withMounts(List.of(mount(outside, "/local/link/made", false))));
        Files.createSymbolicLink(task.folder.local().resolve("link"), outside);

        assertThatThrownBy(task::start).hasMessageContaining("/local/link/made must be a plain folder");
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    void aTaskSeesItsFolderInMemory() throws Exception {
        TestTask task = task("", "cat /secrets/key; stat -f -c %T /secrets");
        Path secrets = task.folder.secrets();
        try {
            linux.addMemoryFolder(secrets, 1);
            Files.writeString(secrets.resolve("key"), "hush\n");
            linux.addMemoryFolder(secrets, 1);

            assertThat(task.lines()).containsExactly("hush", "tmpfs");
        } finally {
            linux.removeMemoryFolder(secrets);
        }
        assertThat(secrets).isEmptyDirectory();
    }

    @Test
    void aJarOrAClassRunsOnAJvmThatKnowsItsLimit() throws Exception {
        // Version managers put such a script where the JVM is looked for.
        Path shim = Files.createDirectories(data.resolve("shim/bin")).resolve("java");
        Files.writeString(shim, "#!/bin/sh\nexec '" + System.getProperty("java.home") + "/bin/java' \"$@\"\n");
        Files.setAttribute(shim, "unix:mode", 0700);
        var usual = ProcessConfigs.defaults(false);
        restartWith(
                new ProcessSettings(usual.rawExec(), usual.exec(), usual.java(), Optional.of(data.resolve("shim"))));
        String common = "\n jvm_options = [\"-Dword=hello\", \"-XX:TieredStopAtLevel=1\"]\n args = [\"there\"]";
        Path jar = jar();

        for (String config :
                List.of("jar_path = \"local/app.jar\"", "class = \"Main\"\n class_path = \"/local/app.jar\"")) {
            var task = new TestTask(driver("java"), data, config + common);
            Files.copy(jar, task.folder.local().resolve("app.jar"));
            assertThat(task.lines()).containsExactly("hello there nobody true");
        }
        assertThat(driver("java").probe().attributes())
                .containsEntry("driver.java.version", System.getProperty("java.version"));
    }

    @Test
    void aJvmThatIsNotThereIsNamed() throws Exception {
        var usual = ProcessConfigs.defaults(false);
        restartWith(new ProcessSettings(usual.rawExec(), usual.exec(), usual.java(), Optional.of(data)));

        assertThat(driver("java").probe().healthDescription()).contains(data + "/bin/java is not a program");
    }

    private Path jar() throws IOException {
        Path source = Files.writeString(data.resolve("Main.java"), """
                class Main {
                    public static void main(String[] args) {
                        boolean modest = Runtime.getRuntime().maxMemory() <= 128 << 20;
                        System.out.println(String.join(" ", System.getProperty("word"), args[0],
                                System.getProperty("user.name"), String.valueOf(modest)));
                    }
                }""");
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(System.out, System.err, "-proc:none", "-cp", data.toString(), source.toString()))
                .isZero();
        Path jar = data.resolve("app.jar");
        try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("META-INF/MANIFEST.MF"));
            out.write("Main-Class: Main\n".getBytes(StandardCharsets.UTF_8));
            out.putNextEntry(new JarEntry("Main.class"));
            Files.copy(data.resolve("Main.class"), out);
        }
        return jar;
    }
}
