package dev.caravan.api.config.edge;

import dev.caravan.model.tls.TlsSettings;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** This interface holds job-api's own settings. */
@ConfigMapping(prefix = "caravan")
public interface JobApiConfig {
    @WithDefault("global")
    String region();

    /** The secret of the control plane. Its services show it, and every key of a node or a record follows from it. */
    Optional<String> token();

    /** What a new node must show. It opens nothing else. */
    Optional<String> joinToken();

    /** The node pools that {@link #joinToken} admits to, where {@code all} stands for any. */
    @WithDefault("default")
    Set<String> joinPools();

    /** How far back the event stream reaches. */
    @WithDefault("24h")
    Duration eventRetention();

    Database database();

    Gc gc();

    Acl acl();

    Audit audit();

    Http http();

    TlsSettings tls();

    interface Acl {
        @WithDefault("false")
        boolean enabled();

        /** With ACLs off, this lets job-api listen beyond loopback, and lets every client do everything. */
        @WithDefault("false")
        boolean allowOpenNetwork();

        /** The secret of the first management token, which is then made at start. */
        Optional<String> bootstrapToken();

        /** Allows one more bootstrap, if it is the index that the refusal names. */
        @WithDefault("0")
        long bootstrapResetIndex();

        @WithDefault("1m")
        Duration tokenMinTtl();

        @WithDefault("24h")
        Duration tokenMaxTtl();
    }

    interface Audit {
        @WithDefault("${caravan.acl.enabled}")
        boolean enabled();

        @WithDefault("90d")
        Duration retention();
    }

    interface Http {
        /** The names by which a browser may reach job-api without a token or TLS, besides addresses and localhost. */
        Optional<Set<String>> allowedHosts();

        /** One caller may have this many blocking queries and event streams open. */
        @WithDefault("20000")
        int maxWaiting();

        /** One caller may have this many other requests in progress. */
        @WithDefault("4096")
        int maxActive();

        /** How long a reader of a large reply or of the event stream may leave what it was sent untaken. */
        @WithDefault("30s")
        Duration slowReaderTimeout();
    }

    /** How long finished things stay in the live state, and then in history. */
    interface Gc {
        @WithDefault("5m")
        Duration interval();

        /** This age is for allocations, evaluations, deployments and old versions. */
        @WithDefault("1h")
        Duration workAge();

        @WithDefault("4h")
        Duration jobAge();

        @WithDefault("24h")
        Duration nodeAge();

        @WithDefault("30d")
        Duration retention();
    }

    interface Database {
        String url();

        String user();

        Optional<String> password();

        /** The authority of PostgreSQL's certificate, for a URL with {@code ?sslmode=verify-full}. */
        Optional<Path> caFile();
    }
}
