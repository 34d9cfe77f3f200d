package dev.caravan.api.features.openapi.edge;

import dev.caravan.api.features.openapi.OpenApi;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.model.json.Json;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;

/** Serves the OpenAPI document. */
@Path("/v1")
public class OpenApiResource {
    /** A class of its own, so that the document is made when it is first asked for. */
    private static final class Made {
        static final byte[] JSON = Json.bytes(OpenApi.document());

        private Made() {}
    }

    @GET
    @Path("openapi.json")
    public Response document() {
        return Replies.json(Made.JSON).build();
    }
}
