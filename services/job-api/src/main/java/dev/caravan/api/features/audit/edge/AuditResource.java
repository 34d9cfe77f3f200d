package dev.caravan.api.features.audit.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.audit.AuditEntry;
import dev.caravan.api.plumbing.audit.edge.AuditTable;
import dev.caravan.api.plumbing.audit.edge.AuditWriter;
import dev.caravan.api.plumbing.http.Parameters;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.ledger.state.Refusal;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Instant;

/** This resource serves the audit trail, newest first. */
@Path("/v1")
public class AuditResource {
    private static final int USUAL_PAGE = 100;
    private static final int LARGEST_PAGE = 1000;

    private final AuditTable table;
    private final AuditWriter writer;
    private final boolean enabled;

    AuditResource(AuditTable table, AuditWriter writer, JobApiConfig settings) {
        this.table = table;
        this.writer = writer;
        this.enabled = settings.audit().enabled();
    }

    @GET
    @Path("audit")
    @Requires(Permission.MANAGEMENT)
    @Described(
            tag = "Access control",
            summary = "Read who changed what, newest first",
            query = "namespace actor target since per_page:integer next_token")
    @Returns(value = AuditEntry.class, shape = "[$]")
    public Uni<Response> list(@BeanParam Query query) {
        if (!enabled) {
            throw Refusal.invalid(
                    "no audit trail is kept: set caravan.audit.enabled or caravan.acl.enabled on job-api");
        }
        long size = query.number("per_page").orElse(0);
        var search = new AuditTable.Search(
                Parameters.since(query.text("since"), Instant.now()),
                query.text("actor"),
                query.namedNamespace().equals("*") ? "" : query.namedNamespace(),
                query.text("target"),
                query.number("next_token").orElse(Long.MAX_VALUE),
                size == 0 ? USUAL_PAGE : (int) Math.min(size, LARGEST_PAGE));
        return Uni.createFrom()
                .completionStage(writer.drain().copy())
                .chain(() -> table.search(search))
                .map(page -> Replies.json(page.items())
                        .header("X-Nomad-NextToken", page.nextToken().isEmpty() ? null : page.nextToken())
                        .build());
    }
}
