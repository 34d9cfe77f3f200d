package dev.caravan.agent.driver;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** A signal is one of those that a job or an operator can name. */
public enum Signal {
    HUP,
    INT,
    QUIT,
    ILL,
    TRAP,
    ABRT,
    BUS,
    FPE,
    KILL,
    USR1,
    SEGV,
    USR2,
    PIPE,
    ALRM,
    TERM,
    CHLD,
    CONT,
    STOP,
    TSTP,
    TTIN,
    TTOU,
    URG,
    XCPU,
    XFSZ,
    VTALRM,
    PROF,
    WINCH,
    IO,
    PWR,
    SYS;

    /** Reads {@code SIGHUP}, {@code HUP} or {@code hup}. */
    public static Optional<Signal> named(String text) {
        String name = text.toUpperCase(Locale.ROOT).replaceFirst("^SIG", "").replace("IOT", "ABRT");
        return Arrays.stream(values()).filter(each -> each.name().equals(name)).findFirst();
    }

    @Override
    public String toString() {
        return "SIG" + name();
    }
}
