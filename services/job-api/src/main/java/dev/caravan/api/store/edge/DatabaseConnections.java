package dev.caravan.api.store.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import io.quarkus.flyway.FlywayConfigurationCustomizer;
import io.quarkus.reactive.pg.client.PgPoolCreator;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.vertx.core.Future;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.pgclient.PgBuilder;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.SslMode;
import io.vertx.sqlclient.Pool;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import org.flywaydb.core.api.configuration.FluentConfiguration;

/**
 * This class says how every connection to PostgreSQL is made. The URL's {@code sslmode} means what it does to libpq,
 * which neither the reactive client nor Flyway's JDBC driver follows by itself.
 */
@Singleton
class DatabaseConnections implements PgPoolCreator, FlywayConfigurationCustomizer {
    private static final int CONNECT_SECONDS = 5;
    /** A server that has vanished would keep the pool's connections until TCP gives up, in a quarter of an hour. */
    private static final int SILENT_SECONDS = 60;

    private final String url;
    private final PgConnectOptions base;
    private final Optional<String> authority;
    private final SslMode mode;
    private volatile boolean tls;

    @Inject
    DatabaseConnections(JobApiConfig settings) {
        this(settings.database());
    }

    DatabaseConnections(JobApiConfig.Database database) {
        url = database.url();
        base = PgConnectOptions.fromUri(url)
                .setUser(database.user())
                .setPassword(database.password().orElse(""))
                .setCachePreparedStatements(true);
        Optional<String> named = Optional.ofNullable(base.getProperties().remove("sslrootcert"));
        authority = database.caFile().map(Path::toString).or(() -> named.filter(it -> !it.equals("system")));
        SslMode written = url.matches(".*[?&]sslmode=.*")
                ? base.getSslMode()
                : named.equals(Optional.of("system")) ? SslMode.VERIFY_FULL : SslMode.PREFER;
        mode = written == SslMode.REQUIRE && authority.isPresent() ? SslMode.VERIFY_CA : written;
        tls = mode != SslMode.DISABLE && mode != SslMode.ALLOW;
        if (mode == SslMode.VERIFY_CA && authority.isEmpty()) {
            throw new ConfigurationException("caravan.database.url: sslmode=verify-ca needs caravan.database.ca-file."
                    + " To trust the system's authorities, use sslmode=verify-full");
        }
        if (verifies() && authority.isPresent() && !Files.isReadable(Path.of(authority.get()))) {
            throw new ConfigurationException("caravan.database.ca-file: cannot read " + authority.get());
        }
    }

    /** The options are a copy, which the caller may add to. */
    PgConnectOptions options() {
        var options = new PgConnectOptions(base)
                // The client's own verifying modes refuse the JVM's trust store, and add nothing to the lines below.
                .setSslMode(tls ? SslMode.REQUIRE : SslMode.DISABLE)
                .setTrustAll(!verifies())
                .setHostnameVerificationAlgorithm(mode == SslMode.VERIFY_FULL ? "HTTPS" : "");
        authority
                .filter(_ -> verifies())
                .ifPresent(file -> options.setTrustOptions(new PemTrustOptions().addCertPath(file)));
        options.setConnectTimeout(CONNECT_SECONDS * 1000).setReadIdleTimeout(SILENT_SECONDS);
        return options;
    }

    /**
     * Finds out whether {@code allow} or {@code prefer} means TLS with this server. JDBC is asked, because the reactive
     * client leaves a socket open when TLS is declined, and that keeps PostgreSQL from shutting down.
     */
    void negotiate() {
        if (isNegotiable()) {
            String firstChoice = jdbcUrl(mode == SslMode.PREFER ? SslMode.REQUIRE : SslMode.DISABLE);
            try (var _ = DriverManager.getConnection(firstChoice, base.getUser(), base.getPassword())) {
                tls = mode == SslMode.PREFER;
            } catch (SQLException declined) {
                tls = mode != SslMode.PREFER;
            }
        }
    }

    /** With {@code allow} and {@code prefer}, a server that turns one kind of connection away is offered the other. */
    void turnedAway() {
        if (isNegotiable()) {
            tls = !tls;
        }
    }

    @Override
    public Pool create(Input input) {
        return PgBuilder.pool()
                // The pool closes an idle connection before its silence does, so that none closes while it is lent.
                .with(input.poolOptions()
                        .setIdleTimeout(SILENT_SECONDS / 2)
                        .setIdleTimeoutUnit(TimeUnit.SECONDS)
                        // Every caller has a timeout, and the pool's own logs an error if connecting has failed first.
                        .setConnectionTimeout(0))
                .connectingTo(() -> Future.succeededFuture(options()
                        // A replica that is frozen while it holds the counter row must not hold up the others for long.
                        .addProperty("idle_in_transaction_session_timeout", "15s")
                        // No caller waits this long, so a session that did would only take up a connection.
                        .addProperty("lock_timeout", "20s")))
                .using(input.vertx())
                .build();
    }

    @Override
    public void customize(FluentConfiguration flyway) {
        flyway.dataSource(jdbcUrl(mode), base.getUser(), base.getPassword());
    }

    private String jdbcUrl(SslMode wanted) {
        // Of a parameter that a URL has twice, the driver takes the last.
        var parameters = new StringJoiner("&", url.contains("?") ? "&" : "?", "")
                .add("sslmode=" + wanted.value)
                .add("connectTimeout=" + CONNECT_SECONDS)
                .add("loginTimeout=" + 2 * CONNECT_SECONDS)
                .add("socketTimeout=" + SILENT_SECONDS);
        if (verifies()) {
            parameters.add(authority
                    .map(file -> "sslrootcert=" + URLEncoder.encode(file, StandardCharsets.UTF_8))
                    .orElse("sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory"));
        }
        return "jdbc:" + url + parameters;
    }

    private boolean isNegotiable() {
        return mode == SslMode.ALLOW || mode == SslMode.PREFER;
    }

    private boolean verifies() {
        return mode == SslMode.VERIFY_CA || mode == SslMode.VERIFY_FULL;
    }
}
