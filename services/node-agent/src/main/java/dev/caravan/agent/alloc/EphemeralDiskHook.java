package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.TaskEvents;
import dev.caravan.agent.feature.FeatureHost;
import dev.caravan.agent.feature.Hook;
import dev.caravan.agent.files.AllocFolder;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.files.EphemeralDiskData;
import dev.caravan.events.internal.DiskTransfer;
import dev.caravan.events.internal.JobApiClient;
import dev.caravan.model.format.Format;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.job.EphemeralDisk;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * This hook gives an allocation the data of the one that it replaces, as {@code ephemeral_disk} asks. That is a best
 * effort, as in Nomad: without the data the tasks start all the same, and an event says why.
 *
 * @param local finds the allocations on this node
 */
record EphemeralDiskHook(DefaultAllocContext context, Function<AllocId, Optional<AllocState>> local) implements Hook {
    /**
     * This note says that the data was received whole, so that a new agent does not fetch it over what it has moved
     * already.
     */
    @Format("disk-received")
    record Received() {}

    private static final String EVENT = "Task Setup";
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);
    /** job-api or the other agent may be away this long. */
    private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(1);

    private static final int MOST_SKIPPED = 100;

    static boolean isWanted(DefaultAllocContext context) {
        EphemeralDisk disk = context.group().ephemeralDisk();
        return (disk.sticky() || disk.migrate())
                && context.allocation().previousAllocation() != null
                && !context.state.record().inherited();
    }

    /** Returns the allocation whose folder has the data. One that was replaced before it could start has taken none. */
    static AllocId holder(AllocId previous, Function<AllocId, Optional<AllocState>> local) {
        AllocId holder = previous;
        for (int skipped = 0; skipped < MOST_SKIPPED; skipped++) {
            AllocId earlier = local.apply(holder)
                    .map(AllocState::record)
                    .filter(record -> record.ended() != null && !record.inherited() && !record.prepared())
                    .map(record -> record.allocation().previousAllocation())
                    .orElse(null);
            if (earlier == null) {
                break;
            }
            holder = earlier;
        }
        return holder;
    }

    @Override
    public void prepare() throws InterruptedException {
        AllocId previous = Objects.requireNonNull(context.allocation().previousAllocation());
        try {
            take(previous, context.group().ephemeralDisk().migrate());
        } catch (IOException e) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            context.emitEvent(
                    "Migration Failed",
                    "Starting without the data of allocation " + previous + ": " + TaskEvents.describe(e));
        }
        context.state.change(it -> it.withInherited(true));
        context.state.trySave();
    }

    private void take(AllocId previous, boolean fromAnywhere) throws IOException, InterruptedException {
        AllocId holder = previous;
        for (AllocId awaited = context.state.id(); !holder.equals(awaited); holder = holder(holder, local)) {
            awaited = holder;
            awaitEnd(holder);
        }
        if (local.apply(holder).isPresent()) {
            EphemeralDiskData.move(context.nodeServices.store().folder(holder), context.folder());
            context.emitEvent(EVENT, "Took over the data of allocation " + holder);
        } else if (holder.equals(previous)
                && context.host().nodeId().equals(context.allocation().previousNodeId())) {
            throw new IOException("this node no longer has its files");
        } else if (fromAnywhere) {
            fetch(holder);
        } else {
            throw new IOException("it ran on another node, and ephemeral_disk does not say migrate");
        }
    }

    private void awaitEnd(AllocId id) throws IOException, InterruptedException {
        AllocState other = local.apply(id).orElse(null);
        if (other == null || other.record().ended() != null) {
            return;
        }
        if (!other.isStopWanted()) {
            throw new IOException("it is still running");
        }
        other.await(() -> other.record().ended() != null);
    }

    private void fetch(AllocId holder) throws IOException, InterruptedException {
        var incoming = new AllocFolder(context.nodeServices.store().scratch(context.state.id(), ""));
        try {
            // The note says nothing but that it was written, so a damaged one is as good as a whole one.
            if (context.loadNote(Received.class).isAbsent()) {
                context.emitEvent(EVENT, "Waiting for the data of allocation " + holder + ", on another node");
                receive(holder, incoming);
                Disk.syncTree(incoming.root());
                context.saveNote(new Received());
            }
            EphemeralDiskData.move(incoming, context.folder());
            context.emitEvent(EVENT, "Migrated the data of allocation " + holder);
        } catch (IOException e) {
            Disk.deleteTree(incoming.root());
            throw e;
        }
    }

    private void receive(AllocId holder, AllocFolder into) throws IOException, InterruptedException {
        FeatureHost host = context.host();
        var proof =
                Map.of(DiskTransfer.NODE_HEADER, host.nodeId().value(), DiskTransfer.SECRET_HEADER, host.nodeSecret());
        for (Instant giveUp = Instant.now().plus(LONGEST_OUTAGE); ; Thread.sleep(POLL_INTERVAL)) {
            Disk.deleteTree(into.root());
            Disk.folder(into.root(), 0700);
            try (InputStream tar = host.api().stream(DiskTransfer.PATH + holder, proof)) {
                EphemeralDiskData.read(tar, into);
                return;
            } catch (JobApiClient.Refused refused) {
                if (refused.status() != DiskTransfer.NOT_YET) {
                    throw refused;
                }
                giveUp = Instant.now().plus(LONGEST_OUTAGE);
            } catch (IOException e) {
                if (Instant.now().isAfter(giveUp)) {
                    throw e;
                }
            }
        }
    }
}
