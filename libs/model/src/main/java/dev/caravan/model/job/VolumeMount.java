package dev.caravan.model.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.OneOf;

/** A volume mount says where a task sees one of its group's volumes. */
public record VolumeMount(
        String volume,
        String destination,
        @Default("false") boolean readOnly,

        @Default("private") @OneOf({"private", "host-to-task", "bidirectional"})
        String propagationMode,

        @JsonProperty("SELinuxLabel") String selinuxLabel) {}
