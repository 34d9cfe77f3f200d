package dev.caravan.model.job;

import dev.caravan.model.job.declare.Label;
import dev.caravan.model.job.declare.Required;
import java.util.List;

/** An action is a command that operators may run in a task. */
public record Action(@Label String name, @Required String command, List<String> args) {}
