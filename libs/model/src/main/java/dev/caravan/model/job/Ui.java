package dev.caravan.model.job;

import dev.caravan.model.job.declare.Hcl;
import java.util.List;

/** A {@code ui} block says what a web UI shows about a job. */
public record Ui(String description, @Hcl("link") List<UiLink> links) {}
