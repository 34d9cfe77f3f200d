package dev.caravan.agent.mesh;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The mesh counts are what a node's metrics show of its proxies. */
public final class MeshCounts {
    public final AtomicInteger ready = new AtomicInteger();
    public final AtomicInteger stalled = new AtomicInteger();
    public final AtomicLong reconnects = new AtomicLong();
    public final AtomicLong restarts = new AtomicLong();
}
