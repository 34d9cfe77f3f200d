package dev.caravan.api.features.formats.edge;

import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.store.edge.Store;
import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.format.FormatNeeded;
import dev.caravan.model.format.TooOld;
import jakarta.ws.rs.core.Response;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** These mappers answer a request that needs a newer format, and a service that is too old for the present one. */
class FormatErrors {
    private final Store store;
    private final FormatKeeper keeper;

    FormatErrors(Store store, FormatKeeper keeper) {
        this.store = store;
        this.keeper = keeper;
    }

    @ServerExceptionMapper
    Response needed(FormatNeeded refusal) {
        return Replies.error(409, refusal.getMessage() + ": " + keeper.census().advice())
                .build();
    }

    @ServerExceptionMapper
    Response tooOld(TooOld refusal) {
        return Replies.error(TooOld.STATUS, refusal.getMessage())
                .header(FormatLevel.HEADER, store.state().formatLevel())
                .build();
    }
}
