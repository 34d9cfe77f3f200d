package dev.caravan.e2e.lab;

import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/**
 * Gives each test a {@link Lab} on the one cluster of this run: the packaged services with real PostgreSQL, Kafka and
 * Consul, on free ports.
 */
public final class SharedCluster extends TypeBasedParameterResolver<Lab> implements AfterEachCallback {
    private static final Namespace NAMESPACE = Namespace.create(SharedCluster.class);

    @Override
    public Lab resolveParameter(ParameterContext parameter, ExtensionContext context) {
        LocalCluster cluster = context.getRoot()
                .getStore(NAMESPACE)
                .computeIfAbsent(OwnCluster.class, _ -> create(), OwnCluster.class)
                .cluster();
        try {
            cluster.start(Part.ALL, _ -> {});
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
        return context.getStore(NAMESPACE).computeIfAbsent(Lab.class, _ -> new Lab(cluster), Lab.class);
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException, InterruptedException {
        Lab lab = context.getStore(NAMESPACE).get(Lab.class, Lab.class);
        if (lab == null) {
            return;
        }
        if (context.getExecutionException().isPresent()) {
            for (Part part : lab.cluster().started()) {
                System.err.println(lab.cluster().lastLines(part));
            }
        }
        try {
            lab.cluster().requireAlive();
        } finally {
            lab.restore();
        }
    }

    private static OwnCluster create() {
        var own = new OwnCluster("shared");
        try {
            own.cluster().configure(Part.NODE_AGENT, Lab.agentSettings(own.cluster()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return own;
    }
}
