package dev.caravan.broker;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/**
 * A one-node Kafka on loopback: {@code Broker FOLDER PORT CONTROLLER_PORT [SETTINGS_FILE]}. Kafka's own scripts format the folder in
 * a second JVM, which doubles the time to start.
 */
public final class Broker {
    private static final String CLUSTER_ID = "Y2FyYXZhbi1kZXYta2Fma2";

    private Broker() {}

    public static void main(String[] args) throws Exception {
        String folder = args[0];
        new Formatter()
                .setNodeId(1)
                .setClusterId(CLUSTER_ID)
                .setDirectories(List.of(folder))
                .setMetadataLogDirectory(folder)
                .setControllerListenerName("CONTROLLER")
                .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                .setIgnoreFormatted(true)
                .run();

        var config = KafkaConfig.fromProps(
                settings(folder, args[1], args[2], List.of(args).subList(3, args.length)), false);
        var server = new KafkaRaftServer(config, Time.SYSTEM);
        server.startup();
        Runtime.getRuntime().addShutdownHook(new Thread(server::shutdown));
        System.out.println("Kafka is ready");
        server.awaitShutdown();
    }

    private static Properties settings(String folder, String port, String controllerPort, List<String> files)
            throws IOException {
        var settings = new Properties();
        try (InputStream fixed = Objects.requireNonNull(Broker.class.getResourceAsStream("/broker.properties"))) {
            settings.load(fixed);
        }
        settings.setProperty("log.dirs", folder);
        settings.setProperty("controller.quorum.voters", "1@127.0.0.1:" + controllerPort);
        settings.setProperty("advertised.listeners", "PLAINTEXT://127.0.0.1:" + port);
        settings.setProperty(
                "listeners", "PLAINTEXT://127.0.0.1:" + port + ",CONTROLLER://127.0.0.1:" + controllerPort);
        for (String file : files) {
            load(Path.of(file), settings);
        }
        Path own = Path.of(folder + ".properties");
        if (Files.exists(own)) {
            load(own, settings);
        }
        return settings;
    }

    private static void load(Path file, Properties settings) throws IOException {
        try (Reader text = Files.newBufferedReader(file)) {
            settings.load(text);
        }
    }
}
