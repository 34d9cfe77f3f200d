package dev.caravan.consul.sync;

import dev.caravan.events.internal.NameRequest;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.names.ServiceNameKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Name verdicts are job-api's answers on which allocations may use which names. A verdict is shared by the allocations
 * of one specification, and kept for as long as any of them wants the name. So a settled cluster asks nothing.
 */
final class NameVerdicts {
    private record Subject(SpecHash spec, long jobCreateIndex, String name) {}

    private static final class Entry {
        final Set<AllocId> users = new LinkedHashSet<>();
        /** This is empty if the name is allowed, and null until job-api has said. */
        @Nullable
        String refusal;
    }

    private static final int TICKS_BETWEEN_APPEALS = 3;

    private final Map<Subject, Entry> entries = new HashMap<>();
    private final Map<AllocId, Set<Subject>> wanted = new HashMap<>();
    private final Set<Subject> due = new LinkedHashSet<>();
    private final Map<NameRequest.Use, Subject> asked = new HashMap<>();
    private boolean guarded;
    private int ticks;

    /** Returns whether that is a change, after which every allocation must want its names again. */
    boolean setGuarded(boolean now) {
        boolean changed = guarded != now;
        guarded = now;
        return changed;
    }

    /** Notes that these are all the names that the allocation wants. Returns the refusals by name, or empty until each has its verdict. */
    Optional<Map<String, String>> want(Allocation allocation, Set<String> names) {
        Set<Subject> subjects = names.stream()
                .filter(name -> guarded && !ServiceNameKey.isReserved(name))
                .map(name -> new Subject(allocation.specHash(), allocation.jobCreateIndex(), name))
                .collect(Collectors.toSet());
        replace(allocation.id(), subjects);
        var refusals = new HashMap<String, String>();
        names.stream().filter(ServiceNameKey::isReserved).forEach(name -> refusals.put(name, ServiceNameKey.RESERVED));
        for (Subject subject : subjects) {
            String refusal = Objects.requireNonNull(entries.get(subject)).refusal;
            if (refusal == null) {
                return Optional.empty();
            }
            if (!refusal.isEmpty()) {
                refusals.put(subject.name(), refusal);
            }
        }
        return Optional.of(refusals);
    }

    void forget(AllocId allocation) {
        replace(allocation, Set.of());
    }

    /** Returns what to ask now. There is no further request until {@link #answered} has been called. */
    Optional<NameRequest> nextRequest() {
        if (!asked.isEmpty()) {
            return Optional.empty();
        }
        for (Iterator<Subject> next = due.iterator(); next.hasNext() && asked.size() < NameRequest.MAX_USES; ) {
            Subject subject = next.next();
            next.remove();
            AllocId user = Objects.requireNonNull(entries.get(subject))
                    .users
                    .iterator()
                    .next();
            asked.put(new NameRequest.Use(user, subject.name()), subject);
        }
        return asked.isEmpty() ? Optional.empty() : Optional.of(new NameRequest(List.copyOf(asked.keySet())));
    }

    /** Returns the allocations whose verdicts have changed. What got no verdict is asked again at the next tick. */
    Set<AllocId> answered(List<NameRequest.Verdict> verdicts) {
        var changed = new HashSet<AllocId>();
        for (NameRequest.Verdict verdict : verdicts) {
            Entry entry = entries.get(asked.get(verdict.use()));
            if (entry != null && !verdict.refusal().equals(entry.refusal)) {
                entry.refusal = verdict.refusal();
                changed.addAll(entry.users);
            }
        }
        asked.clear();
        return changed;
    }

    /** A refused name is asked for again, since its owner may have shared it or let it go. */
    void tick() {
        boolean appeal = ++ticks % TICKS_BETWEEN_APPEALS == 0;
        entries.forEach((subject, entry) -> {
            if (entry.refusal == null || (appeal && !entry.refusal.isEmpty())) {
                due.add(subject);
            }
        });
    }

    private void replace(AllocId allocation, Set<Subject> subjects) {
        Set<Subject> before = subjects.isEmpty() ? wanted.remove(allocation) : wanted.put(allocation, subjects);
        for (Subject subject : subjects) {
            if (!entries.containsKey(subject)) {
                due.add(subject);
            }
            entries.computeIfAbsent(subject, _ -> new Entry()).users.add(allocation);
        }
        for (Subject subject : Objects.requireNonNullElse(before, Set.<Subject>of())) {
            Set<AllocId> users = Objects.requireNonNull(entries.get(subject)).users;
            if (!subjects.contains(subject) && users.remove(allocation) && users.isEmpty()) {
                entries.remove(subject);
                due.remove(subject);
            }
        }
    }
}
