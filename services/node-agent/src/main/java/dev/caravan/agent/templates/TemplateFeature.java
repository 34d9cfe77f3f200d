package dev.caravan.agent.templates;

import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.feature.FeatureHost;
import dev.caravan.agent.feature.Stage;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.agent.templates.watch.QueryWatches;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The template feature renders the templates of every task on a node. */
public final class TemplateFeature implements Feature {
    private final TemplateSettings settings;
    /** The watches are made for the first task that has a template, since they cost threads. */
    private @Nullable QueryWatches watches;

    public TemplateFeature(TemplateSettings settings) {
        this.settings = settings;
    }

    @Override
    public Stage stage() {
        return Stage.TEMPLATES;
    }

    @Override
    public Optional<TaskHook> forTask(TaskContext task) {
        return task.task().templates().isEmpty()
                ? Optional.empty()
                : Optional.of(new TemplateHook(task, watches(task.host()), settings.disabledFunctions()));
    }

    /** Returns how many queries on Consul and job-api the node follows. */
    public synchronized int watchCount() {
        return watches == null ? 0 : watches.count();
    }

    @Override
    public synchronized void close() {
        if (watches != null) {
            watches.close();
        }
    }

    private synchronized QueryWatches watches(FeatureHost host) {
        if (watches == null) {
            watches = new QueryWatches(host, settings.consulConnections());
        }
        return watches;
    }
}
