package dev.caravan.cli.api;

import java.util.SortedMap;

/** This record holds what the commands read of a deployment in the API's answers. */
public record ApiDeployment(
        String id,
        long jobVersion,
        long jobCreateIndex,
        String status,
        String statusDescription,
        SortedMap<String, Group> taskGroups) {

    public record Group(
            int desiredTotal,
            int desiredCanaries,
            int placedAllocs,
            int healthyAllocs,
            int unhealthyAllocs,
            boolean autoPromote,
            boolean promoted) {

        public boolean awaitsPromotion() {
            return desiredCanaries > 0 && !promoted && !autoPromote && healthyAllocs >= desiredCanaries;
        }

        public String progress() {
            return "%d of %d placed, %d healthy".formatted(placedAllocs, desiredTotal, healthyAllocs)
                    + (unhealthyAllocs > 0 ? ", " + unhealthyAllocs + " unhealthy" : "")
                    + (desiredCanaries == 0 ? "" : promoted ? ", promoted" : ", " + desiredCanaries + " as canaries");
        }
    }
}
