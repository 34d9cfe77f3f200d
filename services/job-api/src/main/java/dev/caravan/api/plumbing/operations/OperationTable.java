package dev.caravan.api.plumbing.operations;

import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.acl.rules.Permission;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The operation table finds the access rule of a request. What no operation matches is denied to all but the most trusted. */
public final class OperationTable {
    /** @param name is the path's first variable part, decoded */
    public record Match(AccessRule rule, String name) {}

    private static final String OF_JOB = "/v1/job/{id}";

    private final List<Operation> all;
    private final Map<String, PathTree<Operation>> byMethod = new HashMap<>();
    private final List<Operation> byPrefix = new ArrayList<>();
    private final Pattern jobPath;

    public OperationTable(List<Operation> operations) {
        all = operations.stream()
                .sorted(Comparator.comparing(Operation::path).thenComparing(Operation::method))
                .toList();
        for (Operation operation : all) {
            if (operation.path().endsWith("/*")) {
                byPrefix.add(operation);
            } else {
                byMethod.computeIfAbsent(operation.method(), _ -> new PathTree<>())
                        .add(treePattern(operation), operation);
            }
        }
        jobPath = Pattern.compile(all.stream()
                .filter(it -> it.path().startsWith(OF_JOB + "/"))
                .map(it -> Pattern.quote(it.path().substring(OF_JOB.length())))
                .collect(Collectors.joining("|", "/v1/job/(.+?)(", ")?")));
    }

    public List<Operation> all() {
        return all;
    }

    /** @param path is normalised, and still escaped */
    public Match match(String method, String path) {
        String declared = switch (method) {
            case "HEAD" -> "GET";
            case "POST" -> "PUT";
            default -> method;
        };
        return Optional.ofNullable(byMethod.get(declared))
                .flatMap(tree -> tree.find(path))
                .map(found -> new Match(found.value().rule(), found.name()))
                .orElseGet(() -> new Match(ruleByPrefix(declared, path).orElseGet(() -> undeclared(method, path)), ""));
    }

    /**
     * Gives the path with the job's id as one segment, if it was not. A child job's id holds a slash, and Nomad takes it
     * unescaped: it finds the id by what follows it.
     */
    public Optional<String> withJobIdEscaped(String rawPath) {
        Matcher path = jobPath.matcher(rawPath);
        return path.matches() && path.group(1).contains("/")
                ? Optional.of(
                        "/v1/job/" + path.group(1).replace("/", "%2F") + Objects.requireNonNullElse(path.group(2), ""))
                : Optional.empty();
    }

    private Optional<AccessRule> ruleByPrefix(String method, String path) {
        return byPrefix.stream()
                .filter(it -> it.method().equals(method)
                        && path.regionMatches(0, it.path(), 0, it.path().length() - 1))
                .max(Comparator.comparingInt(it -> it.path().length()))
                .map(Operation::rule);
    }

    /** What is known to be unsupported is answered with the reason and nothing else, so anyone may ask. */
    private static AccessRule undeclared(String method, String path) {
        if (Unsupported.reason(method, path).isPresent()) {
            return Permission.ANY_CALLER.rule().with(AccessRule.Trait.ONLY_ASKS);
        }
        return (path.startsWith("/internal") ? Permission.SERVICE : Permission.MANAGEMENT).rule();
    }

    private static String treePattern(Operation operation) {
        String pattern =
                operation.path().replaceFirst("\\{\\w+: \\.\\+}$", "**").replaceAll("\\{\\w+}", "*");
        if (!pattern.matches("(/([\\w.-]*|\\*{1,2}))+")) {
            throw new IllegalArgumentException(operation
                    + ": a variable must be a whole segment, with no other regular expression than a final .+");
        }
        return pattern;
    }
}
