package dev.caravan.jobspec;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job source is a job file and what it may draw on. A variable takes its value from a flag, else from the last file
 * that sets it, else from the environment, else from its default.
 *
 * @param name what errors call the file
 * @param flags the values of {@code -var}, by variable
 * @param environment environment variables; those whose names start with {@code NOMAD_VAR_} count
 * @param folder where {@code file()} and its kin read from; null on a server, where they are refused
 */
public record JobSource(
        String name,
        String text,
        List<VarFile> varFiles,
        Map<String, String> flags,
        Map<String, String> environment,
        @Nullable Path folder) {

    /** Lines of {@code name = value}, or a JSON object. */
    public record VarFile(String name, String text) {}

    /** A file with nothing to draw on. */
    public static JobSource of(String name, String text) {
        return new JobSource(name, text, List.of(), Map.of(), Map.of(), null);
    }

    /**
     * The text of a file in UTF-8, or in the UTF-16 with a byte order mark that Windows tools write.
     *
     * @throws InvalidJob for any other encoding, which could only be guessed
     */
    public static String decode(String name, byte[] bytes) {
        int mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
        Charset charset = mark == 0xFEFF || mark == 0xFFFE ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
        CharBuffer text = CharBuffer.allocate(bytes.length);
        boolean faulty =
                charset.newDecoder().decode(ByteBuffer.wrap(bytes), text, true).isError();
        String read = text.flip().toString();
        if (faulty) {
            long line = read.chars().filter(c -> c == '\n').count() + 1;
            int column = read.length() - read.lastIndexOf('\n');
            throw new InvalidJob(List.of("%s:%d:%d: error: this is not UTF-8: save the file in that encoding"
                    .formatted(name, line, column)));
        }
        return read;
    }

    public JobSource withVarFiles(List<VarFile> varFiles) {
        return new JobSource(name, text, varFiles, flags, environment, folder);
    }

    public JobSource withFlags(Map<String, String> flags) {
        return new JobSource(name, text, varFiles, flags, environment, folder);
    }
}
