package dev.caravan.jobspec;

import java.util.List;

/** This exception says that a job cannot be accepted, with every independent reason. The message holds them all. */
public final class InvalidJob extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String[] problems;

    public InvalidJob(List<String> problems) {
        super(String.join("\n", problems), null, false, false);
        this.problems = problems.toArray(String[]::new);
    }

    /** Each names the field at fault. For a job file, each is several lines that show the place. */
    public List<String> problems() {
        return List.of(problems);
    }
}
