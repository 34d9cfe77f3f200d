package dev.caravan.agent.templates.watch;

import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.budget.TaskBudget;
import dev.caravan.agent.files.TaskFiles;
import dev.caravan.model.json.Json;
import dev.caravan.model.net.IpAddress;
import dev.caravan.template.diagnostic.TemplateLimits;
import dev.caravan.template.query.QueryAnswer;
import dev.caravan.template.query.TemplateQuery;
import java.io.IOException;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A local watch follows what the machine itself answers. It reads a file again every two seconds, and the interfaces
 * once for each task.
 */
final class LocalWatch {
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final int SMALL_FILE = (int) (TaskBudget.SMALL_WORK_BYTES / 2);
    private static final Path ROUTES = Path.of("/proc/net/route");

    private LocalWatch() {}

    static QuerySubscription start(
            TemplateQuery.Local query, TaskFiles files, TaskBudget budget, Consumer<WatchUpdate> listener) {
        Thread thread = BackgroundThread.spawn("template-local-watch", () -> {
            for (boolean again = true; again; Thread.sleep(INTERVAL)) {
                again = poll(query, files, budget, listener);
            }
        });
        return thread::interrupt;
    }

    /** Returns whether to read again. The slot covers the answer until the listener has paid for it. */
    private static boolean poll(
            TemplateQuery.Local query, TaskFiles files, TaskBudget budget, Consumer<WatchUpdate> listener)
            throws InterruptedException {
        int mostBytes =
                query instanceof TemplateQuery.File file && isLarge(file, files) ? TemplateLimits.BYTES : SMALL_FILE;
        try (var _ = budget.awaitWork(2L * mostBytes)) {
            WatchUpdate update = read(query, files, mostBytes);
            listener.accept(update);
            return query instanceof TemplateQuery.File || update instanceof WatchUpdate.Unavailable;
        }
    }

    private static boolean isLarge(TemplateQuery.File file, TaskFiles files) {
        try {
            return Files.size(files.resolve(file.path())) > SMALL_FILE / 2;
        } catch (IOException | IllegalArgumentException toldByTheRead) {
            return false;
        }
    }

    private static WatchUpdate read(TemplateQuery.Local query, TaskFiles files, int mostBytes) {
        try {
            return new WatchUpdate.Fresh(
                    switch (query) {
                        case TemplateQuery.File file ->
                            files.read(file.path(), mostBytes)
                                    .map(QueryAnswer::of)
                                    .orElse(QueryAnswer.ABSENT);
                        case TemplateQuery.Interfaces _ -> QueryAnswer.of(Json.bytes(interfaces()));
                    });
        } catch (TaskFiles.Escape e) {
            return new WatchUpdate.Denied(String.valueOf(e.getMessage()));
        } catch (IOException | IllegalArgumentException e) {
            return new WatchUpdate.Unavailable(String.valueOf(e.getMessage()));
        }
    }

    private static List<Map<String, Object>> interfaces() throws IOException {
        List<String> routes = Files.exists(ROUTES) ? Files.readAllLines(ROUTES) : List.of();
        var found = new ArrayList<Map<String, Object>>();
        for (NetworkInterface each :
                NetworkInterface.networkInterfaces().toList().reversed()) {
            String flags = (each.isUp() ? "up|" : "")
                    + (each.isLoopback() ? "loopback|" : "")
                    + (each.isPointToPoint() ? "point-to-point|" : "")
                    + (each.supportsMulticast() ? "multicast|" : "");
            for (InterfaceAddress address : each.getInterfaceAddresses()) {
                found.add(Map.of(
                        "Name", each.getName(),
                        "Address", new IpAddress(address.getAddress()).toString(),
                        "Bits", address.getNetworkPrefixLength(),
                        "Flags", flags.replaceFirst("\\|$", ""),
                        "Default",
                                routes.stream().anyMatch(route -> route.startsWith(each.getName() + "\t00000000\t"))));
            }
        }
        return found;
    }
}
