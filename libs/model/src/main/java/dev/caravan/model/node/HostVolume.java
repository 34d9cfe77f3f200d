package dev.caravan.model.node;

/** A host volume is a folder of a node that groups may ask for by name. */
public record HostVolume(String name, String path, boolean readOnly) {}
