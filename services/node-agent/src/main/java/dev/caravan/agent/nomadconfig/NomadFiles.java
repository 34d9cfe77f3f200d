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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * This class reads configuration files as Nomad's {@code -config} does: a folder's in the order of their names, later
 * over earlier.
 */
public final class NomadFiles {
    private final Map<List<String>, String> values = new LinkedHashMap<>();

    private NomadFiles() {}

    /**
     * Returns each value as text, under its path of block names, labels and key. A list is joined by commas. Throws
     * {@code HclException} for a mistake in a file.
     */
    public static Map<List<String>, String> read(List<Path> places) throws IOException {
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
                files.add(List.of(), whole);
            }
        }
        return files.values;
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

    private void add(List<String> path, Value value) {
        switch (value) {
            case MapValue block ->
                block.asMap()
                        .forEach((key, inner) ->
                                add(Stream.concat(path.stream(), Stream.of(key)).toList(), inner));
            case ListValue blocks
            when blocks.asList().stream().anyMatch(MapValue.class::isInstance) ->
                blocks.asList().forEach(block -> add(path, block));
            default -> values.put(path, text(value));
        }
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
