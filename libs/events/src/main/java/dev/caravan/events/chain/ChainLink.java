package dev.caravan.events.chain;

/**
 * A chain link is a message's place in a chain of commits. A large commit is split into {@code parts} records, numbered
 * from 0.
 *
 * @param timeline changes when the database is restored, after which indexes are not comparable
 * @param previous the index of the commit before this one in the same chain
 */
public record ChainLink(String timeline, long previous, long index, int part, int parts) {}
