package dev.caravan.hcl;

import dev.caravan.hcl.diagnostic.Span;
import java.util.List;

/**
 * A block is a nested body, with its type and as many labels as its schema asks for. {@code span} covers its type and
 * labels.
 */
public record Block(String type, List<String> labels, Span span, HclBody body) {}
