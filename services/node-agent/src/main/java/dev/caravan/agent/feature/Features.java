package dev.caravan.agent.feature;

import dev.caravan.model.job.Task;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** This class holds a node's features in the order of their stages. */
public final class Features implements AutoCloseable {
    private final FeatureHost host;
    private final List<Feature> all;

    public Features(FeatureHost host, Collection<? extends Feature> features) {
        this.host = host;
        all = features.stream()
                .<Feature>map(feature -> feature)
                .sorted(Comparator.comparing(Feature::stage)
                        .thenComparing(feature -> feature.getClass().getName()))
                .toList();
        all.forEach(feature -> feature.open(host));
    }

    public FeatureHost host() {
        return host;
    }

    public List<Feature> all() {
        return all;
    }

    public Map<String, String> nodeAttributes() {
        var attributes = new TreeMap<String, String>();
        all.forEach(feature -> attributes.putAll(feature.nodeAttributes()));
        return attributes;
    }

    public Task rewrite(Task task, AllocContext allocation) {
        Task rewritten = task;
        for (Feature feature : all) {
            rewritten = feature.rewrite(rewritten, allocation);
        }
        return rewritten;
    }

    @Override
    public void close() {
        all.reversed().forEach(Feature::close);
    }
}
