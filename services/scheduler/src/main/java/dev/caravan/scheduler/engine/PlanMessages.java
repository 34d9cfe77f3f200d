package dev.caravan.scheduler.engine;

import dev.caravan.events.Topics;
import dev.caravan.events.plan.Plan;
import dev.caravan.events.plan.PlanNumber;
import dev.caravan.events.trust.Seals;

/** This class writes plans for Kafka. Every later plan waits for a plan's outcome, so each must give a message that arrives. */
public final class PlanMessages {
    private PlanMessages() {}

    public static byte[] write(Seals seals, Plan plan) {
        String problem;
        try {
            byte[] message = seals.write(Topics.PLANS, plan);
            if (message.length <= Topics.MAX_RECORD_BYTES) {
                return message;
            }
            problem = "the plan's " + message.length + " bytes are more than a Kafka record holds";
        } catch (RuntimeException e) {
            problem = "the plan could not be written: " + e;
        }
        return seals.write(Topics.PLANS, Plan.inPlaceOf(new PlanNumber(plan.epoch(), plan.sequence()), problem));
    }
}
