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
        /** Its machine or its engine ended it by going down, so its code says nothing about its work. */
        INTERRUPTED,
        /** Nobody saw how it ended. */
        UNKNOWN
    }

    public static Exit unknown(String why) {
        return new Exit(-1, 0, Cause.UNKNOWN, why);
    }

    public boolean isSuccess() {
        return code == 0 && cause != Cause.INTERRUPTED;
    }

    public String describe() {
        return "Exit Code: " + code
                + (signal == 0 ? "" : ", Signal: " + signal)
                + (cause == Cause.OUT_OF_MEMORY ? ", Exit Message: \"OOM Killed\"" : "")
                + (remark.isEmpty() ? "" : ", Exit Message: \"" + remark + "\"");
    }
}
