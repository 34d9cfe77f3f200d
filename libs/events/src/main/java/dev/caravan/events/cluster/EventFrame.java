package dev.caravan.events.cluster;

import dev.caravan.events.chain.ChainLink;
import dev.caravan.model.format.Format;
import java.util.List;

/**
 * An event frame is a message of {@code cluster-events}: one commit's events, or a part of them. Each second job-api
 * also sends a frame with no events whose {@code previous} equals its {@code index}, so that a lost last record is
 * noticed.
 */
@Format("event-frame")
public record EventFrame(String timeline, long previous, long index, int part, int parts, List<Event> events) {
    public ChainLink link() {
        return new ChainLink(timeline, previous, index, part, parts);
    }
}
