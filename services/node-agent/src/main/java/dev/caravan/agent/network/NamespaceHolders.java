package dev.caravan.agent.network;

import dev.caravan.model.id.AllocId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A namespace holder is an idle container that holds a group's network, since a container can join only another's. */
public interface NamespaceHolders {
    record Holder(String container, Path namespace) {}

    Holder hold(AllocId allocation, String hostname, Consumer<String> progress)
            throws IOException, InterruptedException;

    /** Nothing unless it runs. It fails while that cannot be known. */
    Optional<Holder> holderOf(AllocId allocation) throws IOException;

    /** Completes when the holder has exited. */
    CompletableFuture<?> lossOf(Holder holder);

    void release(AllocId allocation) throws IOException;
}
