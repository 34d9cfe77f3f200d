package dev.caravan.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** This program is one of the four packaged services, told where the rest of its cluster is. */
record ServiceProgram(Part part, ClusterSpec spec, Ports numbers, boolean hasApi) implements PartProgram {
    private static final String NODE_NAME = "caravan.node.name";

    @Override
    public List<PartPort> ports() {
        return List.of(PartPort.main(part));
    }

    @Override
    public List<String> prepare() {
        if (part.role() == Role.NODE_AGENT) {
            // Without Perl the agent would start, but with no driver that can run a process.
            var _ = CaravanInstallation.program("perl", "Perl 5, which supervises tasks");
        }
        var command = new ArrayList<>(spec.installation().java(part.role()));
        List<String> arguments = settings().entrySet().stream()
                .map(setting -> "-D" + setting.getKey() + "=" + setting.getValue())
                .toList();
        command.add("@" + new PrivateFiles(spec).writeArguments(part + ".options", arguments));
        command.add("-jar");
        command.add(spec.installation().jar(part.role()).toString());
        return command;
    }

    @Override
    public boolean isReady(String log) {
        if (!log.contains(" started in ")) {
            return false;
        }
        if (isSecured()) {
            return true;
        }
        return switch (part.role()) {
            case JOB_API -> LoopbackProbe.get(port(part), "/v1/jobs?per_page=1").isPresent();
            case NODE_AGENT -> isNodeReady();
            default -> true;
        };
    }

    /** The engine that an agent uses. */
    String dockerEngine() {
        String usual = System.getenv().getOrDefault("DOCKER_HOST", "unix:///var/run/docker.sock");
        return ownSettings().getOrDefault("caravan.node.docker.endpoint", usual);
    }

    /** The probes here carry neither a token nor a certificate. */
    private boolean isSecured() {
        Map<String, String> api = apiSettings();
        return "true".equals(api.get("caravan.acl.enabled")) || api.containsKey("caravan.tls.cert-file");
    }

    private Map<String, String> apiSettings() {
        return (part.role() == Role.JOB_API ? this : new ServiceProgram(Part.JOB_API, spec, numbers, hasApi))
                .ownSettings();
    }

    /** With job-api away there is nobody to ask, and an agent is right to start all the same. */
    private boolean isNodeReady() {
        if (!hasApi) {
            return true;
        }
        String name = settings().get(NODE_NAME);
        return LoopbackProbe.get(port(Part.JOB_API), "/v1/nodes").stream()
                .flatMap(JsonNode::valueStream)
                .anyMatch(node -> node.path("Name").asText().equals(name)
                        && node.path("Status").asText().equals("ready"));
    }

    private Map<String, String> settings() {
        var settings = new TreeMap<String, String>();
        if (!ownSettings().containsKey("kafka.bootstrap.servers")) {
            settings.putAll(new KafkaProgram(spec, numbers).clientSettings());
        }
        settings.put("quarkus.http.host", "127.0.0.1");
        settings.put("quarkus.http.port", Integer.toString(port(part)));
        // This category logs the line that says that the service has started.
        settings.put("quarkus.log.category.\"io.quarkus\".level", "INFO");
        if (part.role() == Role.JOB_API) {
            settings.put(
                    "caravan.database.url",
                    "postgresql://127.0.0.1:" + port(Part.POSTGRES) + "/" + PostgresProgram.DATABASE);
            settings.put("caravan.database.user", PostgresProgram.USER);
            settings.put("caravan.database.password", new PrivateFiles(spec).databasePassword());
            settings.put("caravan.keys.file", spec.keyFile().toString());
        } else {
            settings.put("caravan.api-url", "http://127.0.0.1:" + port(Part.JOB_API));
        }
        if (part.role() == Role.NODE_AGENT) {
            settings.put(NODE_NAME, "node-" + part.number());
            settings.put("caravan.node.data-dir", spec.data(part).toString());
            settings.put("caravan.node.network-interface", "lo");
            settings.put("caravan.node.raw-exec.enabled", "true");
            settings.put("caravan.node.consul.url", "http://127.0.0.1:" + port(Part.CONSUL));
            settings.put("caravan.mesh.proxy", "builtin");
        }
        if (!apiSettings().containsKey("caravan.token")) {
            settings.putAll(new PrivateFiles(spec).tokenSettings(part.role()));
        }
        settings.putAll(ownSettings());
        return settings;
    }

    private Map<String, String> ownSettings() {
        return spec.ownSettings(part);
    }

    private int port(Part of) {
        return numbers.of(PartPort.main(of));
    }
}
