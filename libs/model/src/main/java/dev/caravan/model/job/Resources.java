package dev.caravan.model.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.Range;
import dev.caravan.model.job.declare.Tristate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Resources are what a task reserves: {@code cpu} in MHz, or whole {@code cores} instead. A {@code memoryMaxMb} of 0 is
 * unset, and -1 is no limit.
 */
public record Resources(
        @Range @Tristate int cpu,
        @Range @Default("0") int cores,
        @Hcl("memory") @Default("300") @Range(min = 10) int memoryMb,
        @Hcl("memory_max") @Range(min = -1) @Tristate int memoryMaxMb,
        @Hcl("disk") @Range @Tristate int diskMb,
        @Hcl("secrets") @Range @Tristate int secretsMb,
        @JsonProperty("IOPS") @Tristate int iops,
        @Hcl("network") List<Network> networks,
        @Hcl("device") List<Device> devices,
        @JsonProperty("NUMA") @Nullable Numa numa) {}
