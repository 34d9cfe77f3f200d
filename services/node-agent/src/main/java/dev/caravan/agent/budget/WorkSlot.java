package dev.caravan.agent.budget;

/** A work slot is the right to use some of the agent's heap for a while. Closing it twice does no harm. */
public interface WorkSlot extends AutoCloseable {
    @Override
    void close();
}
