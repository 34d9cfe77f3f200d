package dev.caravan.cli.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** This program is a one-node Kafka, run from Apache's jars. */
record KafkaProgram(ClusterSpec spec, Ports numbers) implements PartProgram {
    private static final PartPort MAIN = PartPort.main(Part.KAFKA);
    private static final PartPort CONTROLLER = new PartPort(Part.KAFKA, "controller");

    /** In a guarded Kafka the services log in here, and the main port is for reading only. */
    private static final PartPort SERVICES = new PartPort(Part.KAFKA, "services");

    @Override
    public List<PartPort> ports() {
        return isGuarded() ? List.of(MAIN, CONTROLLER, SERVICES) : List.of(MAIN, CONTROLLER);
    }

    @Override
    public List<String> prepare() {
        var command = new ArrayList<>(spec.installation().java(Role.KAFKA));
        command.add("-jar");
        command.add(spec.installation().jar(Role.KAFKA).toString());
        command.add(spec.data(Part.KAFKA).toString());
        command.add(Integer.toString(numbers.of(MAIN)));
        command.add(Integer.toString(numbers.of(CONTROLLER)));
        if (isGuarded()) {
            command.add(
                    new PrivateFiles(spec).write("kafka.properties", guard()).toString());
        }
        return command;
    }

    Map<String, String> clientSettings() {
        return isGuarded()
                ? Map.of(
                        "kafka.bootstrap.servers",
                        address(SERVICES),
                        "kafka.security.protocol",
                        "SASL_PLAINTEXT",
                        "kafka.sasl.mechanism",
                        "PLAIN",
                        "kafka.sasl.jaas.config",
                        login())
                : Map.of("kafka.bootstrap.servers", address(MAIN));
    }

    /** Whoever gives Kafka other listeners decides who may reach it. */
    private boolean isGuarded() {
        return new PrivateFiles(spec).hasTokens()
                && !spec.ownSettings(Part.KAFKA).containsKey("listeners");
    }

    private String guard() {
        return """
                listeners=PLAINTEXT://%1$s,SERVICES://%2$s,CONTROLLER://%3$s
                advertised.listeners=PLAINTEXT://%1$s,SERVICES://%2$s
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SERVICES:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT
                inter.broker.listener.name=SERVICES
                sasl.enabled.mechanisms=PLAIN
                sasl.mechanism.inter.broker.protocol=PLAIN
                sasl.mechanism.controller.protocol=PLAIN
                listener.name.services.plain.sasl.jaas.config=%4$s
                listener.name.controller.plain.sasl.jaas.config=%4$s
                authorizer.class.name=dev.caravan.broker.AnonymousReaders
                super.users=User:caravan
                """.formatted(address(MAIN), address(SERVICES), address(CONTROLLER), login());
    }

    private String login() {
        return """
                org.apache.kafka.common.security.plain.PlainLoginModule required \
                username="caravan" password="%1$s" user_caravan="%1$s";""".formatted(new PrivateFiles(spec).kafkaPassword());
    }

    private String address(PartPort port) {
        return "127.0.0.1:" + numbers.of(port);
    }

    @Override
    public boolean isReady(String log) {
        return log.contains("Kafka is ready");
    }
}
