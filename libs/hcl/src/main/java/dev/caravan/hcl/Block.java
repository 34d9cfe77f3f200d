package dev.caravan.hcl;

import dev.caravan.hcl.diagnostic.Span;
import java.util.List;

/** A block is a nested body with its type and labels, which {@code span} covers. */
public record Block(String type, List<String> labels, Span span, HclBody body) {}
