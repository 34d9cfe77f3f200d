package dev.caravan.e2e.architecture.broken.model;

import java.lang.System.Logger.Level;

/** Each call here but the last logs a placeholder as it is. */
public final class LogsPlaceholders {
    private static final System.Logger LOG = System.getLogger(LogsPlaceholders.class.getName());

    private LogsPlaceholders() {}

    public static void log(String name, Exception failure) {
        LOG.log(Level.INFO, "cause {0}", failure);
        LOG.log(Level.INFO, "the node's {0}", name);
        LOG.log(Level.INFO, "{0} and {1}", name);
        LOG.log(Level.INFO, "printf %s", name);
        LOG.log(Level.INFO, "right {0}: {1}", name, failure);
    }
}
