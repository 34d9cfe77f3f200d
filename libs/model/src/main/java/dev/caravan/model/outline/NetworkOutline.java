package dev.caravan.model.outline;

import dev.caravan.model.job.Port;
import java.util.List;

/** A network outline is what the scheduler needs of a {@code network} block. */
public record NetworkOutline(String mode, List<Port> reservedPorts, List<Port> dynamicPorts) {}
