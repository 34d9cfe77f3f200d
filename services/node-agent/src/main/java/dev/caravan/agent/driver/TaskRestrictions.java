package dev.caravan.agent.driver;

import dev.caravan.agent.files.SystemUsers;
import dev.caravan.model.driver.DriverType;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Task restrictions are what the operator forbids on a node, whichever driver runs the task.
 *
 * @param allowedDrivers none to allow all
 * @param userCheckedDrivers the drivers to which {@code deniedUsers} applies
 * @param deniedVariables the names of the agent's variables that no task inherits
 */
public record TaskRestrictions(
        Set<String> allowedDrivers,
        Set<String> deniedDrivers,
        Set<String> deniedUsers,
        Set<String> userCheckedDrivers,
        Set<String> deniedVariables) {

    /** Returns why the driver may not be used, or nothing if it may. */
    Optional<String> banOf(DriverType driver) {
        if (deniedDrivers.contains(driver.name())) {
            return Optional.of("caravan.node.denied-drivers lists it");
        }
        return allowedDrivers.isEmpty() || allowedDrivers.contains(driver.name())
                ? Optional.empty()
                : Optional.of("caravan.node.allowed-drivers does not list it");
    }

    /** @param written the task's {@code user}, which for a container may end in a group */
    void requireAllowed(DriverType driver, String written) throws StartFailure, InterruptedException {
        Optional<String> ban = banOf(driver);
        if (ban.isPresent()) {
            throw StartFailure.permanent("the " + driver + " driver is disabled on this node: " + ban.get());
        }
        if (deniedUsers.isEmpty() || !userCheckedDrivers.contains(driver.name())) {
            return;
        }
        // Docker takes a group without a user to mean user 0.
        String user =
                written.isEmpty() ? defaultUser(driver) : written.startsWith(":") ? "0" : written.split(":", -1)[0];
        String id = idOf(user);
        for (String denied : deniedUsers) {
            if (idOf(denied).equals(id)) {
                throw StartFailure.permanent("the task would run as user \"" + denied
                        + "\", which caravan.node.denied-users lists: set another user");
            }
        }
    }

    private static String defaultUser(DriverType driver) {
        return switch (driver.defaultUser()) {
            case AGENT -> System.getProperty("user.name");
            case NOBODY -> "nobody";
            case OF_THE_IMAGE -> "";
        };
    }

    /** A user has several spellings, so users are compared by number. One that the machine lacks stays a name. */
    private static String idOf(String user) throws StartFailure, InterruptedException {
        if (user.matches("[+-]?\\d+")) {
            return new BigInteger(user).toString();
        }
        try {
            List<String> entry = user.isEmpty() ? List.of() : SystemUsers.entry("passwd", user);
            return entry.size() > 2 ? entry.get(2) : user;
        } catch (IOException e) {
            throw StartFailure.retryable("cannot look up the user \"" + user + "\": " + e.getMessage());
        }
    }
}
