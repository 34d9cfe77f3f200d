package dev.caravan.api.features.identity;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.model.id.AllocId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The claims are what a workload identity says, under Nomad's names. Times are seconds since 1970.
 *
 * @param subject {@code region:namespace:job:group:task:identity}
 * @param jobId the parent's, for a dispatched or periodic job
 * @param service stands in place of the task in a service's identity, here and in the subject
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Claims(
        @JsonProperty("iss") @Nullable String issuer,
        @JsonProperty("sub") String subject,

        @JsonProperty("aud")
        @JsonFormat(
                with = {
                    JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY,
                    JsonFormat.Feature.WRITE_SINGLE_ELEM_ARRAYS_UNWRAPPED
                })
        List<String> audience,

        @JsonProperty("jti") String id,
        @JsonProperty("iat") long issuedAt,
        @JsonProperty("nbf") long notBefore,
        @JsonProperty("exp") @Nullable Long expiresAt,
        @JsonProperty("nomad_namespace") String namespace,
        @JsonProperty("nomad_job_id") String jobId,
        @JsonProperty("nomad_allocation_id") AllocId allocation,
        @JsonProperty("nomad_task") @Nullable String task,
        @JsonProperty("nomad_service") @Nullable String service,
        @JsonProperty("vault_role") @Nullable String vaultRole,
        @JsonProperty("vault_namespace") @Nullable String vaultNamespace) {

    /** The audience of identities that are meant for this API. */
    static final String API = "nomadproject.io";
}
