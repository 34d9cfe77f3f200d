package dev.caravan.cli.variables;

import dev.caravan.cli.failure.CommandFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** This class reads {@code KEY=VALUE}, {@code KEY=@FILE} and {@code KEY=-}. No message quotes what could be a value. */
final class ItemArguments {
    private static final int MAX_BYTES = 64 * 1024;

    private ItemArguments() {}

    static Map<String, String> read(List<String> arguments, InputStream standardInput) {
        if (arguments.stream().filter(it -> it.matches("[^=]+=-")).count() > 1) {
            throw new CommandFailure("only one item can come from standard input.");
        }
        var items = new TreeMap<String, String>();
        for (String argument : arguments) {
            String[] parts = argument.split("=", 2);
            if (parts.length < 2 || parts[0].isEmpty()) {
                throw new CommandFailure("item " + (items.size() + 1) + " is not of the form KEY=VALUE.");
            }
            if (items.put(parts[0], value(parts[0], parts[1], standardInput)) != null) {
                throw new CommandFailure("the item \"" + parts[0] + "\" is given twice.");
            }
        }
        return items;
    }

    private static String value(String key, String written, InputStream standardInput) {
        if (!written.equals("-") && !written.startsWith("@")) {
            return written;
        }
        try (InputStream in =
                written.equals("-") ? standardInput : Files.newInputStream(Path.of(written.substring(1)))) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new CommandFailure("the item \"" + key + "\" is larger than a variable's limit of 64 KiB.");
            }
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new CommandFailure("the item \"" + key + "\" is not UTF-8 text; encode it, say with base64.", e);
        } catch (IOException | InvalidPathException e) {
            throw new CommandFailure(
                    "cannot read the file for the item \"%s\". For a value that starts with @, use %s=-."
                            .formatted(key, key));
        }
    }
}
