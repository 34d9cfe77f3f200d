package dev.caravan.cli.api;

import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** This record holds what the commands read of an evaluation in the API's answers. */
public record ApiEvaluation(
        String id,
        String status,
        String statusDescription,
        String deploymentId,
        SortedMap<String, UnplacedGroup> failedTgAllocs,
        long createIndex,
        long modifyIndex,
        long createTime) {

    /** Returns why some of a job waits for room, by group. The map is empty if none of it does. */
    public static SortedMap<String, UnplacedGroup> unplaced(List<ApiEvaluation> evaluations) {
        if (evaluations.stream().noneMatch(evaluation -> evaluation.status().equals("blocked"))) {
            return new TreeMap<>();
        }
        return evaluations.stream()
                .filter(evaluation -> !evaluation.failedTgAllocs().isEmpty())
                .max(Comparator.comparingLong(ApiEvaluation::modifyIndex))
                .map(ApiEvaluation::failedTgAllocs)
                .orElseGet(TreeMap::new);
    }
}
