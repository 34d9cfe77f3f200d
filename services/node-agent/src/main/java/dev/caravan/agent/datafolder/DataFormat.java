package dev.caravan.agent.datafolder;

import dev.caravan.agent.files.Disk;
import dev.caravan.model.format.FormatLevel;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** The data format is the number in the data folder's file {@code format}. A folder without that file has format 1. */
public final class DataFormat {
    private static final String FILE = "format";

    private DataFormat() {}

    /** Returns the folder's format, and changes nothing. Throws if this agent does not know that format. */
    public static int requireKnown(Path dataFolder) throws IOException {
        Path file = dataFolder.resolve(FILE);
        String text;
        try {
            text = Files.readString(file, StandardCharsets.ISO_8859_1).strip();
        } catch (NoSuchFileException absent) {
            return 1;
        }
        if (!text.matches("[1-9]\\d{0,8}")) {
            throw new IOException(file + " is damaged: it must hold the number of the folder's format, which is "
                    + FormatLevel.HIGHEST + " if this version of the agent used the folder last");
        }
        int format = Integer.parseInt(text);
        if (format > FormatLevel.HIGHEST) {
            throw new IOException("the data folder " + dataFolder + " has format " + format
                    + ", and this agent knows formats up to " + FormatLevel.HIGHEST
                    + ". Nothing was changed, and the tasks run on: start a newer agent");
        }
        return format;
    }

    /**
     * Brings the folder to the highest format. The caller must hold the folder's lock. The number is written last, so
     * the next agent finishes a migration that was cut short.
     */
    public static void upgrade(Path dataFolder) throws IOException {
        int format = requireKnown(dataFolder);
        if (format < 2) {
            MigrationTo2.run(dataFolder);
        }
        if (format < FormatLevel.HIGHEST) {
            Disk.replaceDurably(
                    dataFolder.resolve(FILE), (FormatLevel.HIGHEST + "\n").getBytes(StandardCharsets.US_ASCII));
        }
    }
}
