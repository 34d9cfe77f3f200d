package dev.caravan.model.alloc;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.model.net.IpAddress;
import org.jspecify.annotations.Nullable;

/** A network status holds the addresses of a group's own network namespace ({@code bridge} or {@code cni/*}). */
public record NetworkStatus(
        String interfaceName,
        @Nullable IpAddress address,
        @JsonProperty("AddressIPv6") @Nullable IpAddress addressIpv6) {}
