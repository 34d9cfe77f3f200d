package dev.caravan.api.features.jobs;

import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.store.Blob;
import dev.caravan.model.format.Format;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.json.Digest;
import dev.caravan.model.json.Json;
import java.util.Map;
import java.util.Optional;

/** A source is the file that a job was submitted as, kept with its version for {@code job inspect -hcl}. */
@Format("job-source")
public record Source(String source, String format, Map<String, String> variableFlags, String variables) {
    static Optional<Source> of(Body submission) {
        return submission.text("Source").isEmpty()
                ? Optional.empty()
                : Optional.of(new Source(
                        submission.text("Source"),
                        submission.text("Format"),
                        submission.textMap("VariableFlags"),
                        submission.text("Variables")));
    }

    Blob blob() {
        byte[] json = Json.bytes(this);
        return new Blob(new SpecHash(Digest.of(json)), json);
    }
}
