package dev.caravan.workload;

import dev.caravan.model.id.AllocId;
import java.util.Optional;

/**
 * A service id names a service in its catalog, by its allocation and a digest of its task, name and port as written.
 * Interpolation never changes it.
 */
public record ServiceId(String value) implements Comparable<ServiceId> {
    private static final String PREFIX = "_caravan-";

    static ServiceId of(AllocId allocation, String serviceKey) {
        return new ServiceId(PREFIX + allocation + "-" + serviceKey);
    }

    /** The allocation that the id names, if it has the form that Caravan gives. */
    public Optional<AllocId> allocation() {
        int end = value.length() - DeclaredService.KEY_LENGTH - 1;
        return value.startsWith(PREFIX) && end > PREFIX.length() && value.charAt(end) == '-'
                ? Optional.of(new AllocId(value.substring(PREFIX.length(), end)))
                : Optional.empty();
    }

    @Override
    public int compareTo(ServiceId other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}
