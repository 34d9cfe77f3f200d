package dev.caravan.api.store;

import dev.caravan.model.format.FormatLevel;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A live replica is a job-api process that is connected to the database now. Its connection's name describes it. */
public record LiveReplica(String name, int highestFormat, Instant connectedSince) {
    public static final String PREFIX = "caravan-job-api/";

    /** PostgreSQL cuts a longer {@code application_name}. */
    private static final int MAX_BYTES = 63;

    private static final Pattern APPLICATION_NAME = Pattern.compile(PREFIX + "(\\d{1,9}) (.+)");

    /** This process's {@code application_name}. A long host name is cut, so that the port still shows. */
    public static String applicationName(String host, int port) {
        String start = PREFIX + FormatLevel.HIGHEST + " " + host.replaceAll("[^!-~]", "?");
        String end = ":" + port;
        return start.substring(0, Math.min(start.length(), MAX_BYTES - end.length())) + end;
    }

    /** A replica whose connection has no such name knows only the first format, and goes by its address. */
    public static LiveReplica of(String applicationName, String address, Instant connectedSince) {
        Matcher named = APPLICATION_NAME.matcher(applicationName);
        return named.matches()
                ? new LiveReplica(named.group(2), Integer.parseInt(named.group(1)), connectedSince)
                : new LiveReplica(address, FormatLevel.FIRST, connectedSince);
    }
}
