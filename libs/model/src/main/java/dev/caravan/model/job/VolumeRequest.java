package dev.caravan.model.job;

import dev.caravan.model.job.declare.Label;
import dev.caravan.model.job.declare.OneOf;
import org.jspecify.annotations.Nullable;

/** A volume request names a volume that a group needs. */
public record VolumeRequest(
        @Label String name,
        @OneOf({"host", "csi"}) String type,
        String source,
        boolean readOnly,
        boolean sticky,
        String accessMode,
        String attachmentMode,
        @Nullable MountOptions mountOptions,
        boolean perAlloc) {}
