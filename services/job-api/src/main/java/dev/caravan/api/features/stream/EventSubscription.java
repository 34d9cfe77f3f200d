package dev.caravan.api.features.stream;

import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.rules.Visibility;
import dev.caravan.events.cluster.Event;
import dev.caravan.ledger.publish.PublicEvents;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.Refusal;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** An event subscription says which events a reader of {@code /v1/event/stream} wants. */
public record EventSubscription(List<Interest> interests, Predicate<String> namespaces, Supplier<Access> access) {
    private static final List<String> TOPICS = Stream.concat(Event.TOPICS.stream(), Stream.of(ServiceEvent.TOPIC, "*"))
            .toList();

    record Interest(String topic, String key) {
        boolean matches(Event event) {
            return (topic.equals("*") || topic.equals(event.topic())) && hasKey(event.key(), event.filterKeys());
        }

        boolean hasKey(String own, List<String> further) {
            return key.equals("*") || key.equals(own) || further.contains(key);
        }

        boolean namesServices() {
            return topic.equals(ServiceEvent.TOPIC);
        }
    }

    /**
     * @param topics each like {@code Job}, {@code Job:web} or {@code *:web}; none means all
     * @param access the reader's, which may change while it reads
     */
    public static EventSubscription of(List<String> topics, Predicate<String> namespaces, Supplier<Access> access) {
        return new EventSubscription(
                (topics.isEmpty() ? List.of("*") : topics)
                        .stream().map(EventSubscription::interest).toList(),
                namespaces,
                access);
    }

    public List<Event> events(Commit commit) {
        return PublicEvents.of(commit).stream().filter(this::wants).toList();
    }

    boolean wants(Event event) {
        return isVisible(event) && interests.stream().anyMatch(interest -> interest.matches(event));
    }

    /** Their events are worked out for each reader, from the jobs' specifications, so {@code *} leaves them out. */
    boolean namesServices() {
        return interests.stream().anyMatch(Interest::namesServices);
    }

    boolean wants(ServiceEvent event) {
        return namespaces.test(event.namespace())
                && interests.stream().anyMatch(it -> it.namesServices() && it.hasKey(event.key(), event.filterKeys()));
    }

    private boolean isVisible(Event event) {
        return (event.namespace().isEmpty() || namespaces.test(event.namespace()))
                && Visibility.isAmong(event.payload().readers(), access.get());
    }

    private static Interest interest(String text) {
        String[] parts = text.split(":", 2);
        String key = parts.length == 2 ? parts[1] : "*";
        return TOPICS.stream()
                .filter(parts[0]::equalsIgnoreCase)
                .map(topic -> new Interest(topic, key))
                .findFirst()
                .orElseThrow(() -> Refusal.invalid(
                        "topic: \"%s\" is not one of %s".formatted(parts[0], String.join(", ", TOPICS))));
    }
}
