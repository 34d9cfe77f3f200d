package dev.caravan.cli.alloc;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.http.HttpReply;
import dev.caravan.cli.terminal.Terminal;
import dev.caravan.cli.terminal.TextTable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan fs} lists a folder of an allocation, or prints one of its files. */
@Command(name = "fs", description = "List a folder of an allocation, or print one of its files.")
public final class FsCommand extends ApiCommand implements Callable<Integer> {
    private record Entry(
            String name, @JsonProperty("IsDir") boolean folder, long size, String fileMode, String modTime) {}

    @Parameters(index = "0", paramLabel = "ID", description = TargetAllocation.ID)
    String prefix = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "PATH",
            description = "Such as alloc/data or TASK/local/app.conf. Default: the top.")
    String path = "/";

    @Option(
            names = {"--stat", "-stat"},
            description = "Describe the path itself.")
    boolean stat;

    @Option(
            names = {"-f", "--follow"},
            description = "Keep printing what is added to the file.")
    boolean follow;

    @Option(
            names = {"--json", "-json"},
            description = "Print a listing as the API gives it.")
    boolean json;

    @Override
    public Integer call() {
        TargetAllocation target = TargetAllocation.newest(connect(), prefix, null);
        HttpReply described = target.api().get(route(target, "stat"));
        Entry entry = described.as(Entry.class);
        if (!stat && !entry.folder()) {
            return print(target);
        }
        HttpReply listing = stat ? described : target.api().get(route(target, "ls"));
        if (json) {
            terminal.json(listing.json());
            return 0;
        }
        var table = new TextTable("Mode", "Bytes", "Modified", "Name");
        for (Entry each : stat ? List.of(entry) : listing.list(Entry.class)) {
            table.row(
                    each.fileMode(),
                    each.size(),
                    each.modTime().replaceFirst("\\.\\d+", ""),
                    each.name() + (each.folder() ? "/" : ""));
        }
        table.print(terminal);
        return 0;
    }

    private int print(TargetAllocation target) {
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        byte[] buffer = new byte[64 * 1024];
        try (InputStream in =
                target.api().stream(follow ? route(target, "stream") + "&plain=true" : route(target, "cat"))) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                try {
                    out.write(buffer, 0, count);
                } catch (IOException readerHasGone) {
                    return Terminal.READER_GONE;
                }
            }
            return 0;
        } catch (IOException e) {
            throw new CommandFailure("the connection broke before the end of the file.", e);
        }
    }

    private String route(TargetAllocation target, String verb) {
        return "/client/fs/" + verb + "/" + target.allocation().id() + "?path=" + HttpEndpoint.escape(path);
    }
}
