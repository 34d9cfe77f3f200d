package dev.caravan.agent.node.edge;

import dev.caravan.agent.consul.ConsulAuthMethods;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import io.smallrye.config.WithName;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** This interface declares the settings under {@code caravan.node}, which docs/nodes.md describes. */
@ConfigMapping(prefix = "caravan.node")
public interface NodeAgentConfig {
    @WithDefault("/var/lib/caravan")
    Path dataDir();

    Optional<String> name();

    Optional<String> region();

    @WithDefault("dc1")
    String datacenter();

    @WithName("class")
    Optional<String> nodeClass();

    @WithDefault("default")
    String pool();

    Map<String, String> meta();

    Optional<String> networkInterface();

    Optional<URI> advertiseUrl();

    OptionalLong cpuTotalMhz();

    OptionalLong memoryTotalMb();

    Reserved reserved();

    @WithDefault("20000")
    int minDynamicPort();

    @WithDefault("32000")
    int maxDynamicPort();

    Map<String, HostNetwork> hostNetworks();

    Map<String, Volume> hostVolumes();

    CniConfig cni();

    Bridge bridge();

    ConsulConfig consul();

    @WithDefault("10s")
    Duration deregistrationTimeout();

    @WithDefault("30m")
    Duration poststopTimeout();

    Optional<Duration> maxKillTimeout();

    @WithDefault("/run/caravan/shutdown")
    Path shutdownFile();

    @WithDefault("5m")
    Duration shutdownTimeout();

    DrainOnShutdown drainOnShutdown();

    @WithDefault("false")
    boolean disableRemoteExec();

    @WithDefault("10")
    int minFreeDiskPercent();

    @WithDefault("500")
    int endedAllocationsKept();

    interface DrainOnShutdown {
        @WithDefault("false")
        boolean enabled();

        /** Nomad's default is an hour, but systemd forces a shutdown that has taken 30 minutes. */
        @WithDefault("15m")
        Duration deadline();

        @WithDefault("false")
        boolean force();

        @WithDefault("false")
        boolean ignoreSystemJobs();
    }

    interface Reserved {
        Optional<String> ports();

        @WithDefault("0")
        long cpuMhz();

        @WithDefault("0")
        long memoryMb();

        @WithDefault("0")
        long diskMb();
    }

    interface HostNetwork {
        @WithName("interface")
        Optional<String> device();

        Optional<String> cidr();

        Optional<String> reservedPorts();
    }

    interface Volume {
        Path path();

        @WithDefault("false")
        boolean readOnly();
    }

    interface CniConfig {
        /** The path lists folders, separated by colons. */
        @WithDefault("/opt/cni/bin:/usr/lib/cni:/usr/libexec/cni")
        String path();

        @WithDefault("/opt/cni/config")
        Path configDir();
    }

    interface Bridge {
        @WithDefault("caravan")
        String name();

        /** The default subnet is next to Nomad's, so that both can be on a machine while it moves over. */
        @WithDefault("172.26.80.0/20")
        String subnet();

        @WithName("subnet-ipv6")
        Optional<String> subnetIpv6();

        @WithDefault("false")
        boolean hairpin();
    }

    interface ConsulConfig {
        Optional<URI> url();

        Optional<String> token();

        @WithDefault(ConsulAuthMethods.DEFAULT_NAME)
        String taskAuthMethod();

        @WithDefault(ConsulAuthMethods.DEFAULT_NAME)
        String serviceAuthMethod();

        Optional<Path> caFile();

        Optional<Path> certFile();

        Optional<Path> keyFile();
    }
}
