package dev.caravan.agent.docker;

import dev.caravan.agent.driver.Launch;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** A Nomad label is one that Nomad can put on a container, by which log shippers and dashboards tell whose it is. */
public enum NomadLabel {
    ALLOC_ID,
    JOB_NAME,
    JOB_ID,
    PARENT_JOB_ID,
    TASK_GROUP_NAME,
    TASK_NAME,
    NAMESPACE,
    NODE_NAME,
    NODE_ID;

    /** Reads names that may hold stars, and throws {@link IllegalArgumentException} for one that matches nothing. */
    public static Set<NomadLabel> matching(Collection<String> patterns) {
        var found = EnumSet.noneOf(NomadLabel.class);
        for (String written : patterns) {
            Pattern pattern = Pattern.compile(Pattern.quote(written).replace("*", "\\E.*\\Q"));
            List<NomadLabel> matches = Arrays.stream(values())
                    .filter(label -> pattern.matcher(label.word()).matches())
                    .toList();
            if (matches.isEmpty()) {
                throw new IllegalArgumentException("\"" + written + "\" matches none of "
                        + Arrays.stream(values()).map(NomadLabel::word).toList());
            }
            found.addAll(matches);
        }
        return found;
    }

    /** Empty if the task has none. */
    String valueFor(Launch launch) {
        Map<String, String> env = launch.env();
        Launch.NodeLabels node = launch.node();
        return switch (this) {
            case ALLOC_ID -> launch.id().allocation().value();
            case JOB_NAME -> env.getOrDefault("NOMAD_JOB_NAME", "");
            case JOB_ID -> env.getOrDefault("NOMAD_JOB_ID", "");
            case PARENT_JOB_ID -> env.getOrDefault("NOMAD_JOB_PARENT_ID", "");
            case TASK_GROUP_NAME -> env.getOrDefault("NOMAD_GROUP_NAME", "");
            case TASK_NAME -> launch.id().task();
            case NAMESPACE -> env.getOrDefault("NOMAD_NAMESPACE", "");
            case NODE_NAME -> node == null ? "" : node.name();
            case NODE_ID -> node == null ? "" : node.id().value();
        };
    }

    String key() {
        return "com.hashicorp.nomad." + word();
    }

    private String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
