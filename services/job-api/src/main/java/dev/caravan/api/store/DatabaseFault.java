package dev.caravan.api.store;

import dev.caravan.model.text.Texts;
import java.util.regex.Pattern;

/**
 * A database fault is why PostgreSQL did not do what job-api asked, in words for an operator.
 *
 * @param sqlState PostgreSQL's code for it, or empty if the server gave none
 * @param message the server's or the client's own words
 */
public record DatabaseFault(String sqlState, String message) {
    /** These SQLSTATE classes blame the statement: bad data, a broken constraint, a limit. */
    private static final Pattern BAD_STATEMENT = Pattern.compile("(22|23|54)...");

    private static final int LONGEST_MESSAGE = 300;

    public static DatabaseFault silence() {
        return new DatabaseFault("", "it does not answer");
    }

    public boolean blamesStatement() {
        return BAD_STATEMENT.matcher(sqlState).matches();
    }

    public boolean isDiskFull() {
        return sqlState.equals("53100");
    }

    /** Whether the server may take a connection with TLS if this had none, or the other way round. */
    public boolean isTurnedAway() {
        return sqlState.equals("28000") || message.contains("does not handle SSL");
    }

    /** Only the first line is told, because the details below it may quote a record. */
    public String text() {
        String words = message.lines().findFirst().orElse("").replaceFirst("^(ERROR|FATAL): ", "");
        return cause() + ": " + Texts.shortened(words, LONGEST_MESSAGE);
    }

    private String cause() {
        return switch (sqlState) {
            case "42501" -> "PostgreSQL's role lacks a right";
            case "3F000" -> "PostgreSQL's role has no schema that it may use";
            case "53100" -> "PostgreSQL's disk is full";
            case "53200" -> "PostgreSQL is out of memory";
            case "53300" -> "PostgreSQL has too many connections";
            case "25006" -> "PostgreSQL is read-only, as a standby is";
            case "28P01" -> "PostgreSQL refuses caravan.database.user or its password";
            case "28000" -> "PostgreSQL does not let this role connect";
            case "3D000" -> "PostgreSQL does not have the database of caravan.database.url";
            case "55P03" -> "PostgreSQL holds a lock for another session";
            // Class 08 is a failed connection, and 57P a server that is starting or stopping.
            default ->
                sqlState.isEmpty() || sqlState.startsWith("08") || sqlState.startsWith("57P")
                        ? "PostgreSQL is not available"
                        : "PostgreSQL failed with SQLSTATE " + sqlState;
        };
    }
}
