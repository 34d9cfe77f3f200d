package dev.caravan.e2e;

import static dev.caravan.e2e.lab.Lab.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.cli.cluster.CaravanInstallation;
import dev.caravan.e2e.lab.Http;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.SharedCluster;
import dev.caravan.e2e.lab.TestJob;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Odd text is refused at the door or arrives unchanged, and a neighbouring job never notices. */
@ExtendWith(SharedCluster.class)
class OddTextTest {
    private static final List<String> PIECES =
            List.of("😀", "😀😀😀", "é", "e\u0301", "漢", "\u202e", "\"", "'", "\\", "%s", "<b>", ";", "a");
    private static final String HALF_A_PAIR = "\\ud800";

    private final Random random = new Random(1);

    @Test
    void aLongConstraintOfEmojiIsExplainedAndHoldsUpNoOtherJob(Lab lab) {
        for (String start : List.of("", "a")) {
            TestJob job = lab.job("emoji");
            job.json()
                    .putArray("Constraints")
                    .addObject()
                    .put("LTarget", "${meta.team}")
                    .put("Operand", "=")
                    .put("RTarget", start + "😀".repeat(160));
            lab.api().call("PUT", "/v1/jobs", job.request());
            eventually(() -> assertThat(lab.api()
                            .get("/v1/job/" + job.id() + "/evaluations")
                            .findValues("ConstraintFiltered"))
                    .anyMatch(reasons -> reasons.toString().contains("😀...")));
        }
        lab.awaitCaughtUp();
    }

    @Test
    void aJobThatNoUrlCouldNameIsRefused(Lab lab) {
        for (String id : List.of(".", "..", "a/../b")) {
            TestJob job = lab.job("dots");
            job.json().put("ID", id);
            Http.Reply reply = lab.trySubmit(job);
            assertThat(reply.status()).isEqualTo(400);
            assertThat(reply.body()).contains("no URL could name the job");
        }
    }

    @Test
    void halfOfASurrogatePairIsRefusedWithItsPlace(Lab lab) {
        TestJob job = lab.job("half");
        job.json().putObject("Meta").put("key", "HALF");
        Http.Reply reply = lab.api().send("PUT", "/v1/jobs", job.request().replace("HALF", HALF_A_PAIR));
        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.body()).contains("Job.Meta.key", "surrogate");
        String task = "\"t\": {\"driver\": \"raw_exec\", \"config\": {\"command\": \"true\"}}";
        for (String withKey : List.of(
                job.request().replace("\"key\"", "\"" + HALF_A_PAIR + "\""),
                "{\"job\": {\"half\": {\"meta\": {\"%s\": \"v\"}, \"group\": {\"g\": {\"task\": {%s}}}}}}"
                        .formatted(HALF_A_PAIR, task),
                "job \"half\" {\n meta = { \"%s\" = \"v\" }\n task \"t\" {\n driver = \"raw_exec\"\n config { command = \"true\" }\n }\n}"
                        .formatted(HALF_A_PAIR))) {
            assertThat(lab.api().send("PUT", "/v1/jobs", withKey).status())
                    .as(withKey)
                    .isEqualTo(400);
        }
        assertThat(lab.api()
                        .send("PUT", "/v1/namespace/half", "{\"Meta\": {\"a\": \"" + HALF_A_PAIR + "\"}}")
                        .body())
                .contains("Meta.a", "surrogate");
    }

    @Test
    void everyStringOfAJobTakesOddTextOrRefusesIt(Lab lab) throws IOException {
        TestJob neighbour = lab.run(lab.job("neighbour"));
        String id = lab.job("every").id();
        Path file =
                CaravanInstallation.current().home().resolve("libs/jobspec/src/test/resources/every-block.nomad.hcl");
        var job = (ObjectNode)
                lab.api().call("PUT", "/v1/jobs/parse", Json.text(Map.of("JobHCL", Files.readString(file))));
        job.put("ID", id).putArray("Datacenters").add("nowhere");
        job.remove(List.of("Namespace", "Region", "NodePool"));
        lab.api().call("PUT", "/v1/jobs", Json.text(Map.of("Job", job)));

        int accepted = 0;
        for (String place : places(job, "").filter(it -> !it.equals("/ID")).toList()) {
            String half = request(job, place, "HALF").replace("HALF", HALF_A_PAIR);
            assertThat(lab.api().send("PUT", "/v1/jobs", half).status())
                    .as(place)
                    .isEqualTo(400);
            Http.Reply reply =
                    lab.api().send("PUT", "/v1/jobs", request(job, place, odd(random.nextBoolean() ? 4 : 120)));
            assertThat(reply.status()).as("%s: %s", place, reply.body()).isIn(200, 400);
            if (reply.status() == 200) {
                accepted++;
                lab.api().get("/v1/job/" + id);
            }
        }
        assertThat(accepted).isGreaterThan(50);
        eventually(() -> assertThat(lab.api().list("/v1/job/" + id + "/evaluations"))
                .extracting(it -> it.path("Status").asText())
                .doesNotContain("pending", "failed"));
        lab.awaitCaughtUp();
        lab.assertRunsOnce(neighbour);
    }

    @Test
    void oddTextReachesTheTaskAndConsulUnchanged(Lab lab) {
        TestJob job = lab.job("odd");
        Map<String, String> sent = Stream.of("env", "meta", "arg", "template", "tag", "service")
                .collect(Collectors.toMap(it -> it, it -> it + odd(30)));
        job.json().put("Name", odd(20)).putObject("Meta").put("odd", sent.get("meta"));
        job.group().put("Name", odd(20));
        job.task().withObject("/Env").put("ODD", sent.get("env"));
        job.task()
                .putArray("Templates")
                .addObject()
                .put("DestPath", "local/odd")
                .put("EmbeddedTmpl", sent.get("template"));
        job.task().withObject("/Services/0").putArray("Tags").add(sent.get("tag"));
        job.task().withObject("/Services/0").putObject("Meta").put("odd", sent.get("service"));
        ArrayNode args = job.task().withArray("/Config/args");
        args.set(
                1,
                "printf '%s\\n' \"$ODD\" \"$NOMAD_META_odd\" \"$0\" \"$(cat local/odd)\" >\"$NOTES/seen\"\n"
                        + args.get(1).asText());
        args.add(sent.get("arg"));
        lab.run(job);

        assertThat(Path.of(job.task().at("/Env/NOTES").asText(), "seen"))
                .content(StandardCharsets.UTF_8)
                .isEqualTo(Stream.of("env", "meta", "arg", "template")
                        .map(it -> sent.get(it) + "\n")
                        .collect(Collectors.joining()));
        JsonNode entry = lab.entries(job).getFirst();
        assertThat(entry.at("/ServiceTags/0").asText()).isEqualTo(sent.get("tag"));
        assertThat(entry.at("/ServiceMeta/odd").asText()).isEqualTo(sent.get("service"));
    }

    private String odd(int pieces) {
        return random.ints(pieces, 0, PIECES.size()).mapToObj(PIECES::get).collect(Collectors.joining());
    }

    /** The JSON pointer of every string. */
    private static Stream<String> places(JsonNode json, String at) {
        if (json.isArray()) {
            return IntStream.range(0, json.size()).boxed().flatMap(i -> places(json.get(i), at + "/" + i));
        }
        return json.isTextual()
                ? Stream.of(at)
                : json.propertyStream()
                        .flatMap(it ->
                                places(it.getValue(), at + "/" + it.getKey().replace("/", "~1")));
    }

    private static String request(ObjectNode job, String place, String text) {
        ObjectNode changed = job.deepCopy();
        JsonPointer pointer = JsonPointer.compile(place);
        if (changed.at(pointer.head()) instanceof ArrayNode list) {
            list.set(pointer.last().getMatchingIndex(), text);
        } else {
            changed.withObject(pointer.head()).put(pointer.last().getMatchingProperty(), text);
        }
        return Json.text(Map.of("Job", changed));
    }
}
