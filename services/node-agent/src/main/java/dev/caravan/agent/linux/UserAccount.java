package dev.caravan.agent.linux;

import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.files.SystemUsers;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A user account is a user of this machine, with its groups.
 *
 * @param groups the primary group first
 */
record UserAccount(String name, long uid, List<String> groups, String home) {
    private static final Map<String, UserAccount> NOBODY = new ConcurrentHashMap<>();

    private static final UserAccount AGENT = new UserAccount(
            System.getProperty("user.name"),
            ProcFs.uid(),
            Stream.concat(
                            Stream.of(Long.toString(ProcFs.number(ProcFs.field("/proc/self/status", "Gid")))),
                            Stream.of(
                                    ProcFs.field("/proc/self/status", "Groups").split(" ", -1)))
                    .filter(group -> !group.isEmpty())
                    .toList(),
            System.getProperty("user.home"));

    static UserAccount agent() {
        return AGENT;
    }

    /** @param prefix of the driver's settings */
    void requireAllowed(ProcessSettings.Denied denied, String prefix) throws StartFailure {
        if (denied.uids().contains(uid)) {
            throw StartFailure.permanent(
                    "the user \"" + name + "\" has the id " + uid + ", which " + prefix + ".denied-host-uids lists");
        }
        for (String group : groups) {
            if (denied.gids().contains(ProcFs.number(group))) {
                throw StartFailure.permanent("the user \"" + name + "\" is in the group " + group + ", which " + prefix
                        + ".denied-host-gids lists");
            }
        }
    }

    static UserAccount named(String user) throws StartFailure, InterruptedException {
        UserAccount known = NOBODY.get(user);
        if (known != null) {
            return known;
        }
        try {
            List<String> entry = SystemUsers.entry("passwd", user);
            if (entry.size() < 7) {
                throw StartFailure.permanent("this node has no user \"" + user + "\"");
            }
            var groups = new LinkedHashSet<>(List.of(entry.get(3)));
            groups.addAll(SystemUsers.groupIds(entry.get(0)));
            var account =
                    new UserAccount(entry.get(0), Long.parseLong(entry.get(2)), List.copyOf(groups), entry.get(5));
            if (user.equals("nobody")) {
                NOBODY.put(user, account);
            }
            return account;
        } catch (IOException e) {
            throw StartFailure.retryable("cannot look up the user \"" + user + "\": " + e.getMessage());
        }
    }
}
