package dev.caravan.hcl.function;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.diagnostic.HclLimits;
import dev.caravan.hcl.go.SlashPaths;
import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** These functions work on paths and files. They reach the disk only by {@link #folder}, which a server lacks. */
final class FileFunctions {
    private FileFunctions() {}

    static void addTo(HclFunctionTable table) {
        table.addText("basename", SlashPaths::base);
        table.addText("dirname", SlashPaths::dir);
        table.add(
                "abspath",
                1,
                args -> Value.of(path(args, 0).toAbsolutePath().normalize().toString()));
        table.add("pathexpand", 1, args -> Value.of(expanded(args, 0)));
        table.add("file", 1, args -> Value.of(EncodingFunctions.utf8(read(args))));
        table.add("filebase64", 1, args -> Value.of(Base64.getEncoder().encodeToString(read(args))));
        table.add("fileexists", 1, FileFunctions::exists);
        table.add("fileset", 2, FileFunctions::matching);
    }

    private static Path folder(Arguments args) {
        Path folder = args.folder();
        if (folder == null) {
            throw new DiagnosticException(
                    args.call().span(),
                    args.call().name() + "() is not available here: the file system may not be read",
                    "read the file on your own machine, with the command line, or pass the content in a variable");
        }
        args.steps(200);
        return folder;
    }

    private static String expanded(Arguments args, int index) {
        String path = args.string(index);
        if (!path.equals("~") && !path.startsWith("~/")) {
            return path;
        }
        folder(args);
        return Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")) + path.substring(1);
    }

    private static Path path(Arguments args, int index) {
        try {
            return folder(args).resolve(expanded(args, index));
        } catch (InvalidPathException _) {
            throw args.invalid(index, "this is not a path");
        }
    }

    private static byte[] read(Arguments args) {
        String name = Diagnostic.quote(args.string(0));
        try (InputStream in = Files.newInputStream(path(args, 0))) {
            byte[] content = in.readNBytes(HclLimits.FILE_SIZE + 1);
            if (content.length > HclLimits.FILE_SIZE) {
                throw new HclLimits.Exceeded(
                        name + " is too large: the limit is " + (HclLimits.FILE_SIZE >> 20) + " MiB");
            }
            args.budget().spend(content.length);
            return content;
        } catch (NoSuchFileException _) {
            throw new ValueException("there is no file " + name + " in "
                    + folder(args).toAbsolutePath().normalize());
        } catch (AccessDeniedException _) {
            throw new ValueException("there is no permission to read " + name);
        } catch (IOException e) {
            throw new ValueException("cannot read " + name + ": " + e.getMessage());
        }
    }

    private static Value exists(Arguments args) {
        Path path = path(args, 0);
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw args.invalid(0, "this is not a regular file");
        }
        return Value.of(Files.exists(path));
    }

    private static Value matching(Arguments args) {
        Path root = path(args, 0).toAbsolutePath().normalize();
        String pattern = args.string(1).replaceFirst("^(\\./)+", "");
        if (!Files.isDirectory(root)) {
            return ListValue.of(ListValue.Kind.SET, List.of());
        }
        int depth = pattern.contains("**") ? Integer.MAX_VALUE : pattern.split("/", -1).length;
        try (Stream<Path> files = Files.walk(root, depth, FileVisitOption.FOLLOW_LINKS)) {
            // Java's "**/" needs at least one folder; HCL's also matches none.
            PathMatcher glob = root.getFileSystem().getPathMatcher("glob:" + anyFolders(pattern));
            var found = new ArrayList<Value>();
            files.forEach(file -> {
                args.steps(50);
                if (glob.matches(root.relativize(file)) && Files.isRegularFile(file)) {
                    found.add(Value.of(root.relativize(file).toString().replace(File.separatorChar, '/')));
                }
            });
            return ListValue.of(ListValue.Kind.SET, found);
        } catch (PatternSyntaxException e) {
            throw args.invalid(1, "this is not a pattern: " + e.getDescription());
        } catch (IOException | UncheckedIOException e) {
            throw new ValueException("cannot list the folder: " + e.getMessage());
        }
    }

    private static String anyFolders(String pattern) {
        return pattern.replace("**/", "{**/,}");
    }
}
