package dev.caravan.scheduler.engine.edge;

import dev.caravan.events.plan.DryRun;
import dev.caravan.model.json.Json;
import dev.caravan.runtime.settings.edge.CommonSettings;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** This resource answers job-api's questions for {@code job plan}. */
@Path(DryRun.PATH)
public class DryRunResource {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private final SchedulerLoop loop;
    private final LeaseKeeper lease;
    private final Optional<String> token;

    DryRunResource(SchedulerLoop loop, LeaseKeeper lease, CommonSettings settings) {
        this.loop = loop;
        this.lease = lease;
        this.token = settings.token();
    }

    @POST
    public Response dryRun(@HeaderParam(HttpHeaders.AUTHORIZATION) @Nullable String authorization, byte[] body)
            throws InterruptedException {
        if (token.isPresent()
                && !MessageDigest.isEqual(bytes("Bearer " + token.get()), bytes(Objects.toString(authorization, "")))) {
            return error(Response.Status.FORBIDDEN, "the cluster's token is missing or wrong");
        }
        if (!lease.isHeld()) {
            return error(Response.Status.SERVICE_UNAVAILABLE, "this scheduler is standing by");
        }
        try {
            var answer = loop.ask(Json.read(body, DryRun.class)).orTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
            return Response.ok(Json.bytes(answer.get()), MediaType.APPLICATION_JSON)
                    .build();
        } catch (UncheckedIOException e) {
            return error(Response.Status.BAD_REQUEST, "not a dry run: " + e.getMessage());
        } catch (ExecutionException e) {
            return e.getCause() instanceof TimeoutException
                    ? error(
                            Response.Status.SERVICE_UNAVAILABLE,
                            "the scheduler has not caught up with job-api; is Kafka away?")
                    : error(Response.Status.BAD_REQUEST, "the scheduler could not evaluate the job: " + e.getCause());
        }
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static Response error(Response.Status status, String why) {
        return Response.status(status).type(MediaType.TEXT_PLAIN).entity(why).build();
    }
}
