package dev.caravan.model.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** Mount options say how a CSI volume is mounted. */
public record MountOptions(@JsonProperty("FSType") String fsType, List<String> mountFlags) {}
