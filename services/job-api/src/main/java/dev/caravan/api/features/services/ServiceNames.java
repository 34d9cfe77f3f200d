package dev.caravan.api.features.services;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** This record lists the services of one namespace, each with the tags of all its instances. */
public record ServiceNames(String namespace, List<Named> services) {
    public record Named(String serviceName, List<String> tags) {}

    public static List<ServiceNames> of(Stream<Instance> instances) {
        var tags = new TreeMap<String, Map<String, Set<String>>>();
        instances.forEach(it -> tags.computeIfAbsent(it.namespace(), _ -> new TreeMap<>())
                .computeIfAbsent(it.serviceName(), _ -> new TreeSet<>())
                .addAll(it.tags()));
        return tags.entrySet().stream()
                .map(namespace -> new ServiceNames(
                        namespace.getKey(),
                        namespace.getValue().entrySet().stream()
                                .map(service -> new Named(service.getKey(), List.copyOf(service.getValue())))
                                .toList()))
                .toList();
    }
}
