package dev.caravan.model.alloc;

import dev.caravan.model.net.IpAddress;
import java.util.List;
import java.util.stream.Stream;

/** An allocated network is a {@code network} block with its ports chosen. */
public record AllocatedNetwork(
        String mode, IpAddress ip, List<AllocatedPort> reservedPorts, List<AllocatedPort> dynamicPorts) {
    public Stream<AllocatedPort> ports() {
        return Stream.concat(reservedPorts.stream(), dynamicPorts.stream());
    }
}
