package dev.caravan.agent.driver;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** This record is a set of Linux capabilities. Bit {@code n} of the mask is the capability of that number. */
public record Capabilities(long mask) {
    /** What an operator allows unless told otherwise: Docker's defaults, less {@code net_raw}. */
    public static final String DEFAULT_NAMES =
            "audit_write,chown,dac_override,fowner,fsetid,kill,mknod,net_bind_service,setfcap,setgid,setpcap,setuid,sys_chroot";

    /** In the order of their numbers. */
    private static final List<String> NAMES = List.of("""
            chown dac_override dac_read_search fowner fsetid kill setgid setuid setpcap linux_immutable
            net_bind_service net_broadcast net_admin net_raw ipc_lock ipc_owner sys_module sys_rawio sys_chroot
            sys_ptrace sys_pacct sys_admin sys_boot sys_nice sys_resource sys_time sys_tty_config mknod lease
            audit_write audit_control setfcap mac_override mac_admin syslog wake_alarm block_suspend audit_read
            perfmon bpf checkpoint_restore""".split("\\s+", -1));

    public static final Capabilities ALL = new Capabilities((1L << NAMES.size()) - 1);

    /** Reads {@code net_raw}, {@code CAP_NET_RAW} or {@code all}, and throws {@link IllegalArgumentException} for others. */
    public static Capabilities named(Collection<String> names) {
        long mask = 0;
        for (String written : names) {
            String name = written.strip().toLowerCase(Locale.ROOT).replaceFirst("^cap_", "");
            if (!name.equals("all") && !NAMES.contains(name)) {
                throw new IllegalArgumentException("\"" + written + "\" is not a capability");
            }
            mask |= name.equals("all") ? ALL.mask : 1L << NAMES.indexOf(name);
        }
        return new Capabilities(mask);
    }

    /**
     * What a task gets: the driver's defaults as far as they are allowed, less {@code cap_drop}, plus {@code cap_add}.
     * With {@code cap_add = ["all"]}, it is all but those dropped.
     *
     * @param setting the operator's setting that {@code allowed} comes from
     */
    public static Capabilities granted(TaskConfig config, Capabilities defaults, Capabilities allowed, String setting)
            throws StartFailure {
        Capabilities added = read(config, "cap_add");
        Capabilities dropped = read(config, "cap_drop");
        Set<String> refused = added.without(allowed).names();
        if (!refused.isEmpty()) {
            String asked = added.equals(ALL) ? "ALL" : String.join(", ", refused);
            throw config.invalid("cap_add", "asks for " + asked + ", which " + setting + " does not list");
        }
        return added.equals(ALL) && !dropped.equals(ALL)
                ? ALL.without(dropped)
                : new Capabilities((defaults.mask & allowed.mask & ~dropped.mask) | added.mask);
    }

    public Capabilities without(Capabilities others) {
        return new Capabilities(mask & ~others.mask);
    }

    /** In upper case, and sorted. */
    public Set<String> names() {
        var names = new TreeSet<String>();
        IntStream.range(0, NAMES.size())
                .filter(number -> (mask >> number & 1) == 1)
                .forEach(number -> names.add(NAMES.get(number).toUpperCase(Locale.ROOT)));
        return names;
    }

    private static Capabilities read(TaskConfig config, String key) throws StartFailure {
        try {
            return named(config.texts(key));
        } catch (IllegalArgumentException e) {
            throw config.invalid(key, "is wrong: " + e.getMessage());
        }
    }
}
