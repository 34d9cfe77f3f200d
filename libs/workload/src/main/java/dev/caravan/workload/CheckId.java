package dev.caravan.workload;

import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.CheckKey;

/** A check id names a check in Consul, by its allocation and its key. */
public record CheckId(String value) {
    private static final String PREFIX = "_caravan-check-";

    public static CheckId of(AllocId allocation, CheckKey key) {
        return new CheckId(PREFIX + allocation + "-" + key);
    }

    /** Whether Caravan made this id for a check of that allocation. */
    public boolean isOf(AllocId allocation) {
        return value.startsWith(PREFIX + allocation + "-");
    }

    @Override
    public String toString() {
        return value;
    }
}
