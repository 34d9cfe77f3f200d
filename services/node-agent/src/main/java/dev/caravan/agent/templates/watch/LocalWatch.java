package dev.caravan.agent.templates.watch;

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

/** What the machine itself answers. A file is read again every two seconds, and the interfaces once for each task. */
final class LocalWatch {
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final Path ROUTES = Path.of("/proc/net/route");

    private LocalWatch() {}

    static Subscription start(TemplateQuery.Local query, TaskFiles files, Consumer<News> listener) {
        Thread thread = Thread.startVirtualThread(() -> {
            try {
                for (boolean again = true; again; Thread.sleep(INTERVAL)) {
                    News news = read(query, files);
                    listener.accept(news);
                    again = query instanceof TemplateQuery.File || news instanceof News.Trouble;
                }
            } catch (InterruptedException closed) {
                Thread.currentThread().interrupt();
            }
        });
        return thread::interrupt;
    }

    private static News read(TemplateQuery.Local query, TaskFiles files) {
        try {
            return new News.Fresh(
                    switch (query) {
                        case TemplateQuery.File file ->
                            files.read(file.path(), TemplateLimits.BYTES)
                                    .map(QueryAnswer::of)
                                    .orElse(QueryAnswer.ABSENT);
                        case TemplateQuery.Interfaces _ -> QueryAnswer.of(Json.bytes(interfaces()));
                    });
        } catch (TaskFiles.Escape e) {
            return new News.Refused(String.valueOf(e.getMessage()));
        } catch (IOException | IllegalArgumentException e) {
            return new News.Trouble(String.valueOf(e.getMessage()));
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
