package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.OneOf;
import java.time.Duration;

/** A {@code csi_plugin} block makes a task a CSI plugin. */
public record CsiPlugin(
        String id,
        @OneOf({"node", "controller", "monolith"}) String type,
        @Default("/csi") String mountDir,
        @Default("/local/csi") String stagePublishBaseDir,
        @Default("30s") Duration healthTimeout) {}
