package dev.caravan.agent.templates;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** This class parses the variables in the output of a template with {@code env = true}. */
final class EnvFile {
    /** The message names the line of the output, and never quotes it. */
    static final class Malformed extends Exception {
        private static final long serialVersionUID = 1;

        Malformed(int line, String problem) {
            super("line " + line + " of its output " + problem);
        }
    }

    /** Linux gives a program's variables and arguments 2 MiB in all by default. */
    static final int MOST_BYTES = 1 << 20;

    /** Parsing takes up to this much heap for each byte, if the lines are short. */
    static final int HEAP_A_BYTE = 48;

    private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_./:-]*");
    /** Linux starts no program with a longer variable. */
    private static final int LONGEST_LINE = 128 * 1024 - 1;

    private final StringBuilder value = new StringBuilder();
    private final String text;
    private final int line;
    private int at;

    private EnvFile(String text, int line) {
        this.text = text;
        this.line = line;
    }

    static Map<String, String> parse(byte[] content) throws Malformed {
        List<String> lines = new String(content, StandardCharsets.UTF_8)
                .replaceFirst("^\uFEFF", "")
                .lines()
                .toList();
        var variables = new LinkedHashMap<String, String>();
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1).strip();
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            int equals = line.indexOf('=');
            if (equals < 0) {
                throw new Malformed(number, "has no \"=\"; a value of several lines needs toJSON");
            } else if (line.length() > LONGEST_LINE) {
                throw new Malformed(number, "is longer than a variable may be, which is 128 KiB");
            }
            String name = line.substring(0, equals).strip().replaceFirst("^export\\s+", "");
            if (!NAME.matcher(name).matches()) {
                throw new Malformed(
                        number, "has a name that is not letters, digits, \"_\", \".\", \"/\", \":\" and \"-\"");
            }
            variables.put(name, new EnvFile(line.substring(equals + 1).strip(), number).value());
        }
        return variables;
    }

    /** Quoted and bare parts join up, and a bare {@code #} starts a comment. */
    private String value() throws Malformed {
        int kept = 0;
        while (at < text.length() && text.charAt(at) != '#') {
            char c = text.charAt(at++);
            if (c == '"' || c == '\'') {
                quoted(c);
            } else {
                value.append(c);
            }
            kept = c == ' ' || c == '\t' ? kept : value.length();
        }
        if (value.indexOf("\0") >= 0) {
            throw new Malformed(line, "holds a NUL character, as no variable can");
        }
        return value.substring(0, kept);
    }

    private void quoted(char quote) throws Malformed {
        for (char c = next(quote); c != quote; c = next(quote)) {
            value.append(quote == '"' && c == '\\' ? escape() : c);
        }
    }

    /** The escapes are those of JSON. */
    private char escape() throws Malformed {
        char c = next('"');
        int named = "\"\\/bfnrt".indexOf(c);
        if (named >= 0) {
            return "\"\\/\b\f\n\r\t".charAt(named);
        } else if (c == 'u'
                && at + 4 <= text.length()
                && text.substring(at, at + 4).chars().allMatch(HexFormat::isHexDigit)) {
            at += 4;
            return (char) HexFormat.fromHexDigits(text, at - 4, at);
        }
        throw new Malformed(line, "has an escape that JSON lacks; pass the value through toJSON");
    }

    private char next(char quote) throws Malformed {
        if (at >= text.length()) {
            throw new Malformed(line, "has an unmatched " + quote + "; pass the value through toJSON");
        }
        return text.charAt(at++);
    }
}
