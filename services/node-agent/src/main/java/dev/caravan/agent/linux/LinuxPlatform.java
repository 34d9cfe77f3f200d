package dev.caravan.agent.linux;

import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.platform.BindMounts;
import dev.caravan.agent.platform.Machine;
import dev.caravan.agent.platform.MachineLoad;
import dev.caravan.agent.platform.Platform;
import dev.caravan.model.driver.DriverType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The Linux platform is the only one that agents run on, and brings the drivers that run tasks as processes. */
public final class LinuxPlatform implements Platform {
    private static final boolean MAY_ADMINISTER = ProcFs.mayAdminister();

    private final Cgroups cgroups = new Cgroups(Path.of("/sys/fs/cgroup"));
    private final SupervisorLauncher launcher;
    private final List<Driver> drivers;

    /** @param folder for the supervisors' sockets and outcomes */
    public LinuxPlatform(Path folder, ProcessSettings settings) throws IOException {
        launcher = new SupervisorLauncher(folder, cgroups.forSupervisors());
        drivers = Stream.of(
                        new RawExecPlanner(settings.rawExec(), cgroups),
                        new ExecPlanner(DriverType.EXEC, settings.exec(), cgroups),
                        new JavaPlanner(settings, cgroups))
                .<Driver>map(planner -> new ProcessDriver(planner, launcher, cgroups))
                .toList();
    }

    public List<Driver> drivers() {
        return drivers;
    }

    @Override
    public Machine machine() {
        long maxKhz = ProcFs.number(ProcFs.read("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq"));
        long mhz = maxKhz > 0 ? maxKhz / 1000 : ProcFs.number(ProcFs.field("/proc/cpuinfo", "cpu MHz"));
        return new Machine(
                ProcFs.read("/proc/sys/kernel/hostname").strip(),
                Runtime.getRuntime().availableProcessors(),
                // Many ARM machines do not tell their speed.
                mhz > 0 ? mhz : 1000,
                memory("MemTotal"),
                Map.of(
                        "kernel.name", "linux",
                        "kernel.version", System.getProperty("os.version"),
                        "kernel.arch", System.getProperty("os.arch").replace("amd64", "x86_64"),
                        "cpu.arch", ProcFs.architecture(),
                        "cpu.modelname", ProcFs.field("/proc/cpuinfo", "model name"),
                        "os.name", ProcFs.field("/etc/os-release", "ID").replace("\"", ""),
                        "os.version",
                                ProcFs.field("/etc/os-release", "VERSION_ID").replace("\"", ""),
                        "os.cgroups.version", cgroups.version()));
    }

    @Override
    public Optional<String> defaultInterface() {
        return Stream.concat(
                        rows("/proc/net/route")
                                .filter(row -> row[1].equals("00000000"))
                                .map(row -> row[0]),
                        rows("/proc/net/ipv6_route")
                                .filter(row -> row[0].matches("0+") && row[1].equals("00"))
                                .map(row -> row[row.length - 1]))
                .filter(name -> !name.equals("lo"))
                .findFirst();
    }

    @Override
    public MachineLoad load() {
        List<MachineLoad.Core> cores = rows("/proc/stat")
                .filter(row -> row[0].matches("cpu\\d+"))
                .map(row -> new MachineLoad.Core(
                        row[0],
                        ProcFs.number(row[1]) + ProcFs.number(row[2]),
                        ProcFs.number(row[3]) + ProcFs.number(row[6]) + ProcFs.number(row[7]),
                        ProcFs.number(row[4]) + ProcFs.number(row[5])))
                .toList();
        return new MachineLoad(
                Duration.ofSeconds(ProcFs.number(ProcFs.read("/proc/uptime"))),
                memory("MemTotal"),
                memory("MemAvailable"),
                memory("MemFree"),
                cores);
    }

    @Override
    public boolean canMakeNetworks() {
        return MAY_ADMINISTER;
    }

    @Override
    public void addNetworkNamespace(Path path) throws IOException, InterruptedException {
        launcher.chore("add-netns", path);
    }

    @Override
    public boolean isNetworkNamespace(Path path) {
        try {
            // A mount that has gone leaves a plain file, which is not on the namespaces' own device.
            return Files.getAttribute(path, "unix:dev")
                    .equals(Files.getAttribute(Path.of("/proc/self/ns/net"), "unix:dev"));
        } catch (IOException absent) {
            return false;
        }
    }

    @Override
    public void removeNetworkNamespace(Path path) throws IOException, InterruptedException {
        launcher.chore("remove-netns", path);
    }

    @Override
    public void addMemoryFolder(Path folder, long megabytes) throws IOException, InterruptedException {
        if (MAY_ADMINISTER) {
            // To tmpfs, a size of 0 means no limit.
            launcher.chore("add-tmpfs", folder, Math.max(1, megabytes));
        }
    }

    @Override
    public void removeMemoryFolder(Path folder) throws IOException, InterruptedException {
        if (MAY_ADMINISTER
                && Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                && !Files.getAttribute(folder, "unix:dev")
                        .equals(Files.getAttribute(folder.resolve(".."), "unix:dev"))) {
            launcher.chore("unmount", folder);
        }
    }

    @Override
    public void protectReservedMemory() throws IOException {
        cgroups.protectMemory();
    }

    @Override
    public Optional<BindMounts> bindMounts() {
        return MAY_ADMINISTER ? Optional.of(new Binds()) : Optional.empty();
    }

    private final class Binds implements BindMounts {
        @Override
        public void add(Path top, Path source, Path target) throws IOException, InterruptedException {
            boolean isFile = Files.exists(source) && !Files.isDirectory(source);
            launcher.chore("add-bind", top, top.relativize(source), isFile ? 1 : 0, target);
        }

        @Override
        public void remove(Path target) throws IOException, InterruptedException {
            launcher.chore("unmount", target);
        }
    }

    @Override
    public void close() throws IOException {
        launcher.close();
    }

    private static long memory(String name) {
        return ProcFs.number(ProcFs.field("/proc/meminfo", name)) << 10;
    }

    private static Stream<String[]> rows(String file) {
        return ProcFs.read(file)
                .lines()
                .map(line -> line.strip().split("\\s+", -1))
                .filter(row -> row.length > 7);
    }
}
