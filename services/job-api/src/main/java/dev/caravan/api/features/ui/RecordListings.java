package dev.caravan.api.features.ui;

import dev.caravan.ledger.state.State;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.kind.Kind;
import java.util.Comparator;
import java.util.stream.Stream;

/** This class makes the listings whose rows are the records themselves, newest first. */
public final class RecordListings {
    private static final Listing.Criteria<Deployment> DEPLOYMENTS = new Listing.Criteria<>(
            it -> Stream.of(it.id().value(), it.jobId(), it.namespace()),
            it -> Listing.word(it.status()),
            Comparator.comparingLong(Deployment::createIndex).reversed());

    private static final Listing.Criteria<Evaluation> EVALUATIONS = new Listing.Criteria<>(
            it -> Stream.of(it.id().value(), it.jobId(), it.namespace()),
            it -> Listing.word(it.status()),
            Comparator.comparingLong(Evaluation::createIndex).reversed());

    private RecordListings() {}

    public static Listing<Deployment> deployments(State state, Selection selection, Listing.Request request) {
        return DEPLOYMENTS.list(
                selection
                        .ofJob(state, Kind.DEPLOYMENT)
                        .filter(it -> selection.namespaces().test(it.namespace())),
                request);
    }

    public static Listing<Evaluation> evaluations(State state, Selection selection, Listing.Request request) {
        return EVALUATIONS.list(
                selection
                        .ofJob(state, Kind.EVALUATION)
                        .filter(it -> selection.namespaces().test(it.namespace())),
                request);
    }
}
