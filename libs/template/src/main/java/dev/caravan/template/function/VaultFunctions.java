package dev.caravan.template.function;

import static dev.caravan.template.function.TemplateFunctionTable.ANY;

import dev.caravan.template.query.TemplateQuery;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** These functions read Vault's secrets. */
final class VaultFunctions {
    private static final String PEMS = "dependency.PemEncoded";

    private VaultFunctions() {}

    static void addTo(TemplateFunctionTable table) {
        table.add("secret", 1, ANY, VaultFunctions::secret);
        table.add(
                "secrets",
                1,
                call -> path(call).isEmpty()
                        ? GoValue.strings(List.of())
                        : call.context()
                                .json(new TemplateQuery.SecretNames(path(call)))
                                .get("data")
                                .get("keys")
                                .sortedStrings());
        table.add("pkiCert", 1, ANY, VaultFunctions::certificate);
        table.method(PEMS, "Data", 0, call -> call.get(0));
    }

    private static String path(FunctionCall call) {
        return ConsulSelector.path(call.string(0)).strip().replaceAll("^/+|/+$", "");
    }

    private static TemplateQuery write(FunctionCall call) {
        var arguments = new HashMap<String, String>();
        for (int i = 1; i < call.count(); i++) {
            String[] sides = call.text(i).split("=", 2);
            if (sides.length == 2) {
                arguments.put(sides[0].strip(), sides[1].strip());
            } else if (!sides[0].isEmpty()) {
                throw new GoValueException("argument " + (i + 1) + " must have the form KEY=VALUE");
            }
        }
        return new TemplateQuery.SecretWrite(path(call), Map.copyOf(arguments));
    }

    private static GoValue secret(FunctionCall call) {
        if (path(call).isEmpty()) {
            return GoValue.Nothing.MISSING;
        }
        JsonView reply =
                call.context().required(call.count() == 1 ? new TemplateQuery.Secret(path(call)) : write(call));
        JsonView data = reply.get("data");
        return reply.as("*dependency.Secret")
                .with("RequestID", reply.get("request_id").text())
                .with("LeaseID", reply.get("lease_id").text())
                .with("LeaseDuration", GoValue.ofInt(reply.get("lease_duration").number()))
                .with("Renewable", GoValue.of(reply.get("renewable").value().truth()))
                .with("Data", data.exists() ? data.value() : new GoMap())
                .with("Warnings", reply.get("warnings").strings())
                .with("Auth", auth(reply.get("auth")))
                .with("WrapInfo", wrapping(reply.get("wrap_info")))
                .build();
    }

    private static GoValue auth(JsonView auth) {
        return !auth.exists()
                ? GoValue.Nothing.NIL
                : auth.as("*dependency.SecretAuth")
                        .with("ClientToken", auth.get("client_token").text())
                        .with("Accessor", auth.get("accessor").text())
                        .with("Policies", auth.get("policies").strings())
                        .with("Metadata", auth.get("metadata").stringMap())
                        .with(
                                "LeaseDuration",
                                GoValue.ofInt(auth.get("lease_duration").number()))
                        .with(
                                "Renewable",
                                GoValue.of(auth.get("renewable").value().truth()))
                        .build();
    }

    private static GoValue wrapping(JsonView info) {
        return !info.exists()
                ? GoValue.Nothing.NIL
                : info.as("*dependency.SecretWrapInfo")
                        .with("Token", info.get("token").text())
                        .with("TTL", GoValue.ofInt(info.get("ttl").number()))
                        .with("CreationTime", info.get("creation_time").time())
                        .with("WrappedAccessor", info.get("wrapped_accessor").text())
                        .build();
    }

    private static GoValue certificate(FunctionCall call) {
        JsonView data = call.context().required(write(call)).get("data");
        return data.as(PEMS)
                .with("Cert", pem(data.get("certificate")))
                .with("Key", pem(data.get("private_key")))
                .with("CA", pem(data.get("issuing_ca")))
                .with(
                        "CAChain",
                        GoValue.strings(data.get("ca_chain")
                                .items()
                                .map(VaultFunctions::pem)
                                .toList()))
                .build();
    }

    /** Vault leaves out the last line's end, without which two blocks in a row are not PEM. */
    private static String pem(JsonView block) {
        block.budget().bytes(block.text().length());
        return block.text().isEmpty() ? "" : block.text().strip() + "\n";
    }
}
