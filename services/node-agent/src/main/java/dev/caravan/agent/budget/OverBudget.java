package dev.caravan.agent.budget;

/** This exception says that a task wants more of the agent than it may have. Its message names the limit. */
public final class OverBudget extends Exception {
    private static final long serialVersionUID = 1;

    public OverBudget(String message) {
        super(message, null, false, false);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
