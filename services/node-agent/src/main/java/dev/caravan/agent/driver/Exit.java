package dev.caravan.agent.driver;

/**
 * An exit says how a run ended.
 *
 * @param code 128 plus the signal, if a signal ended it
 * @param signal 0 if there was none, or the driver cannot tell
 * @param remark what the numbers do not say; may be empty
 */
public record Exit(int code, int signal, Cause cause, String remark) {
    public enum Cause {
        ORDINARY,
        OUT_OF_MEMORY,
        /** Ended from outside and through no fault of its own, as when its machine went down. */
        INTERRUPTED
    }

    public static Exit unknown(String why) {
        return new Exit(-1, 0, Cause.INTERRUPTED, why);
    }

    public boolean isSuccess() {
        return code == 0;
    }

    public String describe() {
        return "Exit Code: " + code
                + (signal == 0 ? "" : ", Signal: " + signal)
                + (cause == Cause.OUT_OF_MEMORY ? ", Exit Message: \"OOM Killed\"" : "")
                + (remark.isEmpty() ? "" : ", Exit Message: \"" + remark + "\"");
    }
}
