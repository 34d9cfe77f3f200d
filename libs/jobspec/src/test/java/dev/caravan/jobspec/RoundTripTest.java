package dev.caravan.jobspec;

import static dev.caravan.jobspec.Jobs.readJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.jobspec.diff.DiffType;
import dev.caravan.jobspec.diff.JobDiffs;
import dev.caravan.jobspec.schema.Shape;
import dev.caravan.model.job.CsiPlugin;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Multiregion;
import dev.caravan.model.job.MultiregionRegion;
import dev.caravan.model.job.MultiregionStrategy;
import dev.caravan.model.job.Schedule;
import dev.caravan.model.job.ScheduleCron;
import dev.caravan.model.job.connect.TransparentProxy;
import dev.caravan.model.json.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What holds for any job, tried on the job that uses every block and on seeded random changes to it. */
class RoundTripTest {
    private static final ParsedJob EVERY_BLOCK = Jobs.parse(Jobs.everyBlock());

    @Test
    void theSampleDoesUseEveryBlock() {
        var declared = new HashSet<Class<?>>();
        declare(Shape.of(Job.class), declared);
        var used = new HashSet<Class<?>>();
        collect(EVERY_BLOCK.read(Jobs.HERE).job(), used);
        collect(Jobs.job("", "", ""), used); // A batch job cannot have update and migrate.

        // No job that has one of these is accepted.
        used.addAll(List.of(
                Multiregion.class,
                MultiregionRegion.class,
                MultiregionStrategy.class,
                Schedule.class,
                ScheduleCron.class,
                CsiPlugin.class,
                TransparentProxy.class));
        assertThat(used).containsExactlyInAnyOrderElementsOf(declared);
    }

    @Test
    void aFileAndItsJsonAreOneJob() {
        Job job = EVERY_BLOCK.read(Jobs.HERE).job();

        assertThat(readJson(EVERY_BLOCK.json(true)).job()).isEqualTo(job);
        assertThat(readJson(EVERY_BLOCK.json(false)).job()).isEqualTo(job);
        assertRoundTrips(job, "unchanged");
    }

    @Test
    void anyInputIsRefusedCleanlyOrRoundTrips() {
        List<JsonNode> samples = Stream.of(EVERY_BLOCK, Jobs.parse(Jobs.file("", "", "")))
                .map(parsed -> Json.read(parsed.json(true), JsonNode.class))
                .toList();
        int accepted = 0;
        for (int seed = 0; seed < 1_500; seed++) {
            var random = new Random(seed * 7919L);
            JsonNode sample = samples.get(seed % 2);
            JsonNode changed = changed(sample, random);
            try {
                Job job = JobReader.fromApiJson(changed, Jobs.HERE).job();
                assertRoundTrips(job, "seed " + seed);
                assertDiffAndHashAgree(JobReader.fromApiJson(sample, Jobs.HERE).job(), job, "seed " + seed);
                accepted++;
            } catch (InvalidJob e) {
                assertThat(e.problems()).as("seed %d", seed).isNotEmpty();
            }
        }
        assertThat(accepted).isBetween(300, 1_400);
    }

    private static void assertRoundTrips(Job job, String label) {
        byte[] served = Json.bytes(job);
        Job stored = Json.read(served, Job.class);

        assertThat(stored).as(label).isEqualTo(job);
        assertThat(Specs.hash(stored)).as(label).isEqualTo(Specs.hash(job));
        try {
            assertThat(readJson(served).job()).as(label).isEqualTo(job);
        } catch (InvalidJob e) {
            throw new AssertionError(label + ": the job that was served is refused", e);
        }
    }

    private static void assertDiffAndHashAgree(Job old, Job next, String label) {
        assertThat(Specs.hash(old).equals(Specs.hash(next))).as(label).isEqualTo(old.equals(next));
        assertThat(JobDiffs.between(old, next).type() == DiffType.NONE)
                .as(label)
                .isEqualTo(old.equals(next));
    }

    private static JsonNode changed(JsonNode sample, Random random) {
        JsonNode copy = sample.deepCopy();
        for (int i = random.nextInt(3); i >= 0; i--) {
            var objects = new ArrayList<ObjectNode>();
            objects(copy, objects);
            ObjectNode object = objects.get(random.nextInt(objects.size()));
            var members = List.copyOf(object.properties());
            if (!members.isEmpty()) {
                var member = members.get(random.nextInt(members.size()));
                object.set(member.getKey(), value(member.getValue(), random));
            }
        }
        return copy;
    }

    /** Mostly of the old value's type, so that many changed jobs stay valid. */
    private static JsonNode value(JsonNode old, Random random) {
        var nodes = JsonNodeFactory.instance;
        int kind = random.nextInt(3) == 0
                ? random.nextInt(8)
                : old.isTextual() ? 0 : old.isNumber() ? 1 : old.isBoolean() ? 2 : 3;
        return switch (kind) {
            case 0 ->
                nodes.textNode(List.of("", "x", "default", "${meta.a}", "${JOB}", "blåbær 🌾", "a\"\\\n")
                        .get(random.nextInt(7)));
            case 1 ->
                nodes.numberNode(List.of(-1L, 0L, 1L, 20L, 6_000_000_000L, Long.MAX_VALUE)
                        .get(random.nextInt(6)));
            case 2 -> nodes.booleanNode(random.nextBoolean());
            case 3 -> nodes.nullNode();
            case 4 -> nodes.numberNode(random.nextBoolean() ? 2.0 : random.nextDouble() * 1e25);
            case 5 -> nodes.objectNode();
            case 6 -> nodes.arrayNode().add(value(old, random));
            default -> nodes.objectNode().set("k", value(old, random));
        };
    }

    private static void objects(JsonNode node, List<ObjectNode> into) {
        if (node instanceof ObjectNode object) {
            into.add(object);
        }
        node.forEach(child -> objects(child, into));
    }

    private static void declare(Shape shape, Set<Class<?>> into) {
        into.add(shape.type());
        shape.components().stream()
                .filter(member -> member.kind().holdsBlocks())
                .forEach(member -> declare(member.shape(), into));
    }

    private static void collect(Object value, Set<Class<?>> into) {
        if (value instanceof Record) {
            into.add(value.getClass());
            Shape.of(value.getClass()).components().forEach(member -> collect(member.valueIn(value), into));
        } else if (value instanceof List<?> items) {
            items.forEach(item -> collect(item, into));
        } else if (value instanceof Map<?, ?> entries) {
            entries.values().forEach(item -> collect(item, into));
        }
    }
}
