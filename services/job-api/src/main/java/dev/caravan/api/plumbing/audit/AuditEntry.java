package dev.caravan.api.plumbing.audit;

import dev.caravan.api.plumbing.acl.Caller;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * An audit entry describes one request for a change. It holds no body, no header and only a few parameters, since
 * those can be secret.
 *
 * @param target the job, variable, token or other thing that was acted on
 * @param status of the answer; 0 if none is known to have been given
 * @param index of the commit that holds the change, or 0
 */
public record AuditEntry(
        String id,
        Instant time,
        Actor actor,
        String method,
        String path,
        String namespace,
        String target,
        int status,
        long index) {

    /** @param id a token's accessor, or a task's allocation */
    public record Actor(String type, String id, String name, String address) {
        public static Actor of(Caller caller, String address) {
            Caller.Type type = caller.isKnown() ? caller.type() : Caller.Type.ANONYMOUS;
            return new Actor(type.name().toLowerCase(Locale.ROOT), caller.id(), plain(caller.name()), address);
        }
    }

    private static final List<String> PARAMETERS = List.of("purge", "task", "action", "node_id");
    private static final int LONGEST = 512;

    public AuditEntry {
        path = plain(path);
        namespace = plain(namespace);
        target = plain(target);
    }

    /** @param parameter empty if absent */
    public static String withParameters(String path, UnaryOperator<String> parameter) {
        String query = PARAMETERS.stream()
                .filter(name -> !parameter.apply(name).isEmpty())
                .map(name -> name + "=" + parameter.apply(name))
                .collect(Collectors.joining("&"));
        return query.isEmpty() ? path : path + "?" + query;
    }

    public AuditEntry ended(String inNamespace, String actedOn, int answer, long commit) {
        return new AuditEntry(id, time, actor, method, path, inNamespace, actedOn, answer, commit);
    }

    /** So that no caller's text can forge a line of the trail, or be refused by PostgreSQL. */
    public static String plain(String text) {
        return text.codePoints()
                .limit(LONGEST)
                .map(c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE ? '?' : c)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }
}
