package dev.caravan.cli.jobfile;

import dev.caravan.hcl.diagnostic.HclLimits;
import dev.caravan.jobspec.InvalidJob;
import dev.caravan.jobspec.JobSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** This class reads a user's file, refusing what would otherwise be changed silently. */
public final class UserFiles {
    private UserFiles() {}

    static String name(Path file) {
        return isStandardInput(file) ? "<stdin>" : file.toString();
    }

    /** Throws {@link InvalidJob}, which names the file and the cause. The path "-" is standard input. */
    public static String read(Path file) {
        return JobSource.decode(name(file), bytes(file));
    }

    public static byte[] bytes(Path file) {
        try (InputStream in = isStandardInput(file) ? System.in : Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(HclLimits.FILE_SIZE + 1);
            if (bytes.length > HclLimits.FILE_SIZE) {
                throw failure(
                        name(file), "the file is too large: the limit is " + (HclLimits.FILE_SIZE >> 20) + " MiB");
            }
            return bytes;
        } catch (NoSuchFileException _) {
            throw failure(name(file), "there is no such file");
        } catch (AccessDeniedException _) {
            throw failure(name(file), "there is no permission to read the file");
        } catch (IOException e) {
            throw failure(
                    name(file),
                    Files.isDirectory(file) ? "this is a folder, not a file" : "cannot read it: " + e.getMessage());
        }
    }

    private static boolean isStandardInput(Path file) {
        return file.toString().equals("-");
    }

    private static InvalidJob failure(String place, String cause) {
        return new InvalidJob(List.of(place + ": error: " + cause));
    }
}
