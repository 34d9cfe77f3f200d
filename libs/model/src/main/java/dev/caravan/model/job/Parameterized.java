package dev.caravan.model.job;

import dev.caravan.model.job.declare.OneOf;
import java.util.List;

/** A {@code parameterized} block makes a job a template that is dispatched with arguments. */
public record Parameterized(
        @OneOf({"optional", "required", "forbidden"}) String payload,
        List<String> metaRequired,
        List<String> metaOptional) {}
