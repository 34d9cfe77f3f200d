package dev.caravan.agent.files;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * An owner is the user and the group that a file belongs to.
 *
 * @param uid {@link #UNCHANGED} leaves the user as it is, and so for the group
 */
public record Owner(int uid, int gid) {
    public static final int UNCHANGED = -1;
    /** This owner is whoever the agent runs as. */
    public static final Owner AGENT = new Owner(UNCHANGED, UNCHANGED);

    private static final String NUMBER = "\\d{1,9}";

    /**
     * Reads {@code name}, {@code uid} or {@code user:group}. Returns nothing for a name that this machine does not
     * know.
     */
    public static Optional<Owner> named(String text) throws IOException, InterruptedException {
        String[] parts = text.split(":", 2);
        if (parts[0].isEmpty()) {
            return Optional.empty();
        }
        List<String> user = SystemUsers.entry("passwd", parts[0]);
        int uid = number(parts[0], user);
        int gid = parts.length == 2
                ? number(parts[1], SystemUsers.entry("group", parts[1]))
                : user.size() > 3 ? Integer.parseUnsignedInt(user.get(3)) : UNCHANGED;
        return uid == UNCHANGED ? Optional.empty() : Optional.of(new Owner(uid, gid));
    }

    private static int number(String written, List<String> entry) {
        if (written.matches(NUMBER)) {
            return Integer.parseInt(written);
        }
        return entry.size() > 2 ? Integer.parseUnsignedInt(entry.get(2)) : UNCHANGED;
    }
}
