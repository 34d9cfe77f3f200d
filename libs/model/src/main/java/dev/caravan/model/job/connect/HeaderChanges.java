package dev.caravan.model.job.connect;

import java.util.List;
import java.util.Map;

/** Header changes are what a gateway does to HTTP headers. */
public record HeaderChanges(Map<String, String> add, Map<String, String> set, List<String> remove) {}
