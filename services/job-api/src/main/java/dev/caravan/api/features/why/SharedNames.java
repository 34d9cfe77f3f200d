package dev.caravan.api.features.why;

import dev.caravan.ledger.names.ClaimRules;
import dev.caravan.ledger.names.NameOwners;
import dev.caravan.ledger.state.State;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.names.ServiceClaim;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.JobStatus;
import java.util.Optional;
import java.util.stream.Stream;

/** This class finds the names in Consul that a job shares with another namespace, although nobody allowed that. */
final class SharedNames {
    private SharedNames() {}

    static Stream<Obstacle> of(State state, JobOutline job) {
        return state.table(Kind.SERVICE_CLAIM)
                .ofJob(job.key())
                .filter(claim -> ClaimRules.areComplete(state) && claim.covers(job.specHash()))
                .flatMap(claim -> wronged(state, claim)
                        .map(owner -> Stream.of(asIntruder(claim, owner)))
                        .orElseGet(() -> asOwner(state, claim)));
    }

    private static Obstacle asIntruder(ServiceClaim claim, String owner) {
        return Obstacle.of(
                Obstacle.Stage.REGISTRATION,
                "",
                "service \"%s\" takes traffic of the namespace \"%s\", which owns that name. The job runs on, but a new version will be refused"
                        .formatted(claim.name(), owner),
                NameOwners.howToShare(claim.name(), owner, claim.job().namespace()));
    }

    private static Stream<Obstacle> asOwner(State state, ServiceClaim own) {
        String owner = own.job().namespace();
        return NameOwners.claimsOn(state, own.name())
                .filter(it -> !it.job().namespace().equals(owner) && !it.approved())
                .filter(it -> state.job(it.job())
                        .filter(job -> job.status() != JobStatus.DEAD && it.covers(job.specHash()))
                        .isPresent())
                .map(it -> it.job().namespace())
                .distinct()
                .filter(other -> NameOwners.opposing(state, own.name(), other).equals(Optional.of(owner)))
                .map(other -> Obstacle.of(
                        Obstacle.Stage.REGISTRATION,
                        "",
                        "service \"%s\" shares its traffic with a job of the namespace \"%s\""
                                .formatted(own.name(), other),
                        "have that job stopped, or tell its owners to "
                                + NameOwners.howToShare(own.name(), owner, other)));
    }

    private static Optional<String> wronged(State state, ServiceClaim claim) {
        return NameOwners.opposing(state, claim.name(), claim.job().namespace()).filter(_ -> !claim.approved());
    }
}
