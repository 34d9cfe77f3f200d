package dev.caravan.model.job;

/** A schedule's {@code cron} block gives the start and end of a task's hours. */
public record ScheduleCron(String start, String end, String timezone) {}
