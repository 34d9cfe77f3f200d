package dev.caravan.cli.setup;

import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.http.ConsulVariables;
import dev.caravan.cli.http.RequestFailure;
import dev.caravan.cli.terminal.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan setup consul} prepares a Consul with ACLs, so that tasks can log in with their identities. */
@Command(
        name = "setup",
        description = "Prepare a Consul with ACLs to give each task a token of its own.",
        footer = {ConsulVariables.HELP, "The token needs acl = \"write\". A second run changes nothing."})
public final class SetupCommand implements Callable<Integer> {
    enum Target {
        CONSUL
    }

    /** A policy's name has at most 128 characters. */
    private static final int LONGEST_NAMESPACE = 128 - ConsulSetup.ROLE_PREFIX.length();

    @Parameters(paramLabel = "consul", description = "What to prepare.")
    Target target = Target.CONSUL;

    @Option(
            names = {"--jwks-url", "-jwks-url"},
            paramLabel = "URL",
            description = "job-api's /.well-known/jwks.json, as Consul's servers reach it. Needed the first time.")
    @Nullable
    String jwksUrl;

    @Option(
            names = {"--jwks-ca-file", "-jwks-ca-file"},
            paramLabel = "FILE",
            description = "The authority of that URL's certificate, as PEM.")
    @Nullable
    Path jwksCaFile;

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            description =
                    "Let this namespace's tasks read the catalog and the keys under NAME/. May be repeated. Default: default.")
    List<String> namespaces = new ArrayList<>();

    @Option(names = "--auth-method", paramLabel = "NAME", description = "The method's name. Default: nomad-workloads.")
    String method = "nomad-workloads";

    @Option(
            names = {"--yes", "-y"},
            description = "Do not ask before making the changes.")
    boolean yes;

    @Override
    public Integer call() throws IOException {
        return run(System.getenv(), System.in, Terminal.system());
    }

    int run(Map<String, String> environment, InputStream answers, Terminal terminal) throws IOException {
        checkNames();
        var setup = new ConsulSetup(
                ConsulVariables.endpoint(environment),
                method,
                keySource(),
                namespaces.isEmpty()
                        ? List.of("default")
                        : namespaces.stream().distinct().toList());
        try {
            List<ConsulSetup.Change> changes = setup.changes();
            if (changes.isEmpty()) {
                terminal.line("Consul at " + setup.consul().base() + " is prepared already. Nothing was changed.");
                return 0;
            }
            terminal.line("Changes to Consul at " + setup.consul().base() + ":");
            changes.forEach(change -> terminal.line("- " + change.description()));
            if (!yes && !agrees(answers, terminal)) {
                throw new CommandFailure("nothing was changed. Answer yes, or add --yes.");
            }
            changes.forEach(setup::apply);
        } catch (RequestFailure failure) {
            throw new CommandFailure(failure.getMessage() + advice(failure), failure);
        }
        terminal.line("Done. Agents and consul-sync need a token from: consul acl token create -policy-name "
                + ConsulSetup.NODE_POLICY);
        return 0;
    }

    private void checkNames() {
        if (!method.matches("[\\w-]{1,128}")) {
            throw new CommandFailure("--auth-method takes letters, digits, - and _.");
        }
        for (String namespace : namespaces) {
            if (!namespace.matches("[a-zA-Z0-9-]+") || namespace.length() > LONGEST_NAMESPACE) {
                throw new CommandFailure("--namespace takes up to %d letters, digits and -, and \"%s\" is not that."
                        .formatted(LONGEST_NAMESPACE, namespace));
            }
        }
    }

    private Optional<ConsulSetup.KeySource> keySource() {
        if (jwksUrl == null) {
            if (jwksCaFile != null) {
                throw new CommandFailure("--jwks-ca-file needs --jwks-url.");
            }
            return Optional.empty();
        }
        if (!jwksUrl.matches("https?://[^/\\s]+/\\S+")) {
            throw new CommandFailure("--jwks-url must have the form https://HOST:PORT/.well-known/jwks.json.");
        }
        return Optional.of(new ConsulSetup.KeySource(jwksUrl, jwksCaFile == null ? "" : authority(jwksCaFile)));
    }

    /** Consul wants every line ended, and shows the text to all who may read ACLs. */
    private static String authority(Path file) {
        try {
            String pem = Files.readString(file);
            if (!pem.contains("BEGIN CERTIFICATE") || pem.contains("PRIVATE KEY")) {
                throw new CommandFailure("--jwks-ca-file: " + file + " must hold PEM certificates, and no key.");
            }
            return pem.strip() + "\n";
        } catch (IOException e) {
            throw new CommandFailure("--jwks-ca-file: cannot read " + file + ".", e);
        }
    }

    private static boolean agrees(InputStream answers, Terminal terminal) throws IOException {
        terminal.out().print("Make them? [y/N] ");
        terminal.out().flush();
        String answer = new BufferedReader(new InputStreamReader(answers, StandardCharsets.UTF_8)).readLine();
        return answer != null && answer.strip().matches("(?i)y|yes");
    }

    private static String advice(RequestFailure failure) {
        if (String.valueOf(failure.getMessage()).contains("Type should be one of")) {
            return "\nThe JWT auth method needs Consul 1.8 or newer.";
        }
        return switch (failure.status()) {
            case 401 -> "\nWith Consul's ACLs off, tasks need no token and there is nothing to prepare.";
            case 403 -> "\nCONSUL_HTTP_TOKEN must have acl = \"write\".";
            default -> "";
        };
    }
}
