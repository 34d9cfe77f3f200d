package dev.caravan.agent.nomadconfig;

import dev.caravan.hcl.HclInputs;
import dev.caravan.hcl.HclReader;
import dev.caravan.hcl.diagnostic.Diagnostics;
import dev.caravan.hcl.diagnostic.SourceText;
import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * This class reads configuration files as Nomad's {@code -config} does: a folder's in the order of their names, later
 * over earlier.
 */
public final class NomadFiles {
    private final Map<List<String>, NomadKey> keys = new LinkedHashMap<>();

    private NomadFiles() {}

    /** Returns the keys that count. Throws {@code HclException} for a mistake in a file. */
    public static List<NomadKey> read(List<Path> places) throws IOException {
        var files = new NomadFiles();
        for (Path place : places) {
            for (Path file : filesAt(place)) {
                var problems = new Diagnostics();
                // Nomad evaluates nothing in these files.
                Value whole = HclReader.read(
                                SourceText.of(file.toString(), Files.readString(file)),
                                HclInputs.NONE.withKeptRoots(_ -> true),
                                problems)
                        .freeForm();
                problems.throwIfErrors();
                files.add(file, List.of(), whole);
            }
        }
        return List.copyOf(files.keys.values());
    }

    private static List<Path> filesAt(Path place) throws IOException {
        if (!Files.isDirectory(place)) {
            return List.of(place);
        }
        try (Stream<Path> files = Files.list(place)) {
            return files.filter(file -> file.toString().matches(".*\\.(hcl|json)"))
                    .sorted()
                    .toList();
        }
    }

    private void add(Path file, List<String> path, Value value) {
        switch (value) {
            case MapValue block -> addBlock(file, path, block.asMap());
            case ListValue blocks
            when blocks.asList().stream().anyMatch(MapValue.class::isInstance) ->
                blocks.asList().forEach(block -> add(file, path, block));
            default ->
                keys.merge(path, new NomadKey(file, path, text(value)), (old, next) -> next.isUnset() ? old : next);
        }
    }

    private void addBlock(Path file, List<String> path, Map<String, Value> block) {
        if (path.size() == 3
                && path.getFirst().equals("plugin")
                && path.getLast().equals("config")
                && !block.isEmpty()) {
            // A plugin's config replaces an earlier file's whole, so that file's consents end with it.
            keys.values()
                    .removeIf(key -> !key.file().equals(file) && Collections.indexOfSubList(key.path(), path) == 0);
        }
        if (path.equals(List.of("client", "drain_on_shutdown"))) {
            // This block takes effect by being there, even if it is empty.
            keys.put(path, new NomadKey(file, path, "true"));
        }
        Value name = block.get("name");
        boolean otherCluster = (path.equals(List.of("consul")) || path.equals(List.of("vault")))
                && name != null
                && !Set.of("", "default").contains(text(name));
        List<String> place =
                otherCluster ? List.of(path.getFirst(), "cluster", text(Objects.requireNonNull(name))) : path;
        block.forEach((key, inner) ->
                add(file, Stream.concat(place.stream(), Stream.of(key)).toList(), inner));
    }

    private static String text(Value value) {
        return switch (value) {
            case Value.Str(String text) -> text;
            case Value.Num(BigDecimal number) -> number.toPlainString();
            case Value.Bool(boolean truth) -> Boolean.toString(truth);
            case ListValue list -> list.asList().stream().map(NomadFiles::text).collect(Collectors.joining(","));
            default -> "";
        };
    }
}
