package dev.caravan.jobspec;

import dev.caravan.model.job.Job;
import java.util.List;

/**
 * A read job is a valid job with its warnings. {@code stop} is the input's {@code Stop}, which is not part of the
 * specification.
 */
public record ReadJob(Job job, boolean stop, List<String> warnings) {}
