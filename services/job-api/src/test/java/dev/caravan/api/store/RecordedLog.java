package dev.caravan.api.store;

import java.util.ArrayList;
import java.util.List;
import java.util.ResourceBundle;
import org.jspecify.annotations.Nullable;

/** A recorded log keeps the errors that a core logs. */
public final class RecordedLog implements System.Logger {
    private final List<String> errors = new ArrayList<>();

    public List<String> errors() {
        return errors;
    }

    @Override
    public String getName() {
        return "recorded";
    }

    @Override
    public boolean isLoggable(Level level) {
        return level == Level.ERROR;
    }

    @Override
    public void log(Level level, @Nullable ResourceBundle bundle, String message, @Nullable Throwable thrown) {
        if (isLoggable(level)) {
            errors.add(thrown == null ? message : message + ": " + thrown);
        }
    }

    @Override
    public void log(Level level, @Nullable ResourceBundle bundle, String format, Object @Nullable ... parameters) {
        log(level, bundle, format, (Throwable) null);
    }
}
