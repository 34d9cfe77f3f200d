package dev.caravan.cli.cluster;

import java.util.ArrayList;
import java.util.List;

/** This program is a one-node Kafka, run from Apache's jars. */
record KafkaProgram(ClusterSpec spec, Ports numbers) implements PartProgram {
    @Override
    public List<PartPort> ports() {
        return List.of(PartPort.main(Part.KAFKA), new PartPort(Part.KAFKA, "controller"));
    }

    @Override
    public List<String> prepare() {
        var command = new ArrayList<>(spec.installation().java(Role.KAFKA));
        command.add("-jar");
        command.add(spec.installation().jar(Role.KAFKA).toString());
        command.add(spec.data(Part.KAFKA).toString());
        ports().forEach(port -> command.add(Integer.toString(numbers.of(port))));
        return command;
    }

    @Override
    public boolean isReady(String log) {
        return log.contains("Kafka is ready");
    }
}
