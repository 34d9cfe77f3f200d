package dev.caravan.agent.api.edge;

import dev.caravan.agent.alloc.AllocHandle;
import dev.caravan.agent.driver.Run;
import dev.caravan.agent.driver.RunUsage;
import dev.caravan.model.alloc.Allocation;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheus.PrometheusConfig;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import jakarta.inject.Singleton;
import java.io.IOException;

/**
 * This class serves the agent's metrics and its tasks' to Prometheus. Tasks are measured only when it asks, so they
 * cost nothing idle.
 */
@Singleton
@SuppressWarnings("deprecation") // It is the registry that Quarkus provides.
class TaskMetrics {
    private final PrometheusMeterRegistry own;

    TaskMetrics(PrometheusMeterRegistry own) {
        this.own = own;
    }

    void serve(ClientRequest request) {
        var tasks = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        try {
            for (AllocHandle allocation : request.agent().allocations().live()) {
                allocation.runs().forEach((task, run) -> measure(tasks, allocation, task, run));
            }
            request.response()
                    .putHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
                    .end(own.scrape() + tasks.scrape());
        } finally {
            tasks.close();
        }
    }

    private static void measure(MeterRegistry registry, AllocHandle handle, String task, Run run) {
        RunUsage usage;
        try {
            usage = run.usage();
        } catch (IOException exitedMeanwhile) {
            return;
        }
        Allocation allocation = handle.assigned();
        Tags tags = Tags.of("namespace", allocation.namespace())
                .and("job_id", allocation.jobId())
                .and("group", allocation.taskGroup())
                .and("task", task)
                .and("alloc_id", allocation.id().value());
        Gauge.builder("caravan.task.memory.bytes", usage::residentBytes)
                .tags(tags)
                .register(registry);
        registry.counter("caravan.task.cpu.seconds", tags)
                .increment(usage.userTime().plus(usage.systemTime()).toNanos() / 1e9);
        registry.counter("caravan.task.restarts", tags)
                .increment(handle.task(task).restarts());
    }
}
