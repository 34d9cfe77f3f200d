package dev.caravan.api.store.simulation;

import java.time.Instant;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Random;

/** The agenda is the simulation's clock, its randomness and its one thread. Times are in milliseconds. */
final class Agenda {
    private static final boolean TRACE = Boolean.getBoolean("simulation.trace");

    private record Event(long due, long order, Runnable action) {}

    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::due).thenComparingLong(Event::order));
    private final Random random;
    private long now;
    private long added;
    private double faultRate;

    Agenda(long seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
    }

    long now() {
        return now;
    }

    Instant instant() {
        return Instant.ofEpochMilli(now);
    }

    Random random() {
        return random;
    }

    void faultRate(double rate) {
        faultRate = rate;
    }

    /** Whether this one message or call goes wrong. */
    boolean fault() {
        return random.nextDouble() < faultRate;
    }

    /** A message is quick, but for a rare one that outlasts every timeout. */
    long latency() {
        return fault() && random.nextInt(20) == 0 ? random.nextInt(20_000) : 1 + random.nextInt(10);
    }

    void after(long delay, Runnable action) {
        events.add(new Event(now + delay, added++, action));
    }

    void runFor(long duration, Runnable afterEach) {
        long end = now + duration;
        while (!events.isEmpty() && events.peek().due() <= end) {
            Event next = events.remove();
            now = next.due();
            next.action().run();
            afterEach.run();
        }
        now = end;
    }

    void trace(String line) {
        if (TRACE) {
            System.out.println(now + " " + line);
        }
    }
}
