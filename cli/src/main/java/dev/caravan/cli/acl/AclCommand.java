package dev.caravan.cli.acl;

import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.api.ApiCommand;
import dev.caravan.cli.api.IdLookup;
import dev.caravan.cli.api.JsonOption;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.http.HttpReply;
import dev.caravan.cli.jobfile.UserFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code caravan acl} bootstraps access control, and manages tokens and policies. */
@Command(
        name = "acl",
        description = "Bootstrap access control, and manage tokens and policies.",
        footerHeading = "Actions:%n",
        footer = {
            "  self                     Show the token in NOMAD_TOKEN.",
            "  bootstrap                Make the first management token.",
            "  tokens                   List the tokens.",
            "  create-token NAME        Make one. Its secret is shown only now.",
            "  delete-token ACCESSOR    End one.",
            "  policies                 List the policies.",
            "  policy NAME              Print one's rules.",
            "  apply-policy NAME FILE   Make or replace one. FILE may be -.",
            "  delete-policy NAME       Delete one.",
            "  node-token NODE          Print a node's token, for a consul-sync on it."
        })
public final class AclCommand extends ApiCommand implements Runnable {
    enum Action {
        SELF,
        BOOTSTRAP,
        TOKENS,
        CREATE_TOKEN("NAME"),
        DELETE_TOKEN("ACCESSOR"),
        POLICIES,
        POLICY("NAME"),
        APPLY_POLICY("NAME FILE"),
        DELETE_POLICY("NAME"),
        NODE_TOKEN("NODE");

        private final String takes;

        Action() {
            this("");
        }

        Action(String takes) {
            this.takes = takes;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    @Parameters(index = "0", arity = "0..1", paramLabel = "ACTION", description = "See below. Default: self.")
    Action action = Action.SELF;

    @Parameters(index = "1..*", paramLabel = "ARGUMENT", description = "What the action takes.")
    List<String> arguments = new ArrayList<>();

    @Option(
            names = {"--policy", "-policy"},
            paramLabel = "NAME",
            description = "A policy of the new token.")
    List<String> policies = new ArrayList<>();

    @Option(
            names = {"--role", "-role"},
            paramLabel = "NAME",
            description = "A role of the new token.")
    List<String> roles = new ArrayList<>();

    @Option(
            names = {"--management", "-management"},
            description = "The new token may do everything.")
    boolean management;

    @Option(
            names = {"--ttl", "-ttl"},
            paramLabel = "DURATION",
            description = "How long the new token lasts, such as 8h. Default: for ever.")
    String ttl = "";

    @Option(
            names = {"--description", "-description"},
            paramLabel = "TEXT",
            description = "Of the policy.")
    String description = "";

    @Option(
            names = {"--job", "-job"},
            paramLabel = "JOB[/GROUP[/TASK]]",
            description = "Give the policy to these tasks of the namespace, through their workload identities.")
    String job = "";

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public void run() {
        if (arguments.size() != (action.takes.isEmpty() ? 0 : action.takes.split(" ", -1).length)) {
            throw new CommandFailure(
                    "acl " + action + " takes " + (action.takes.isEmpty() ? "no arguments." : action.takes + "."));
        }
        refuseStrayOptions();
        json.printOr(send(connect()), this::print);
    }

    private void print(HttpReply reply) {
        switch (action) {
            case SELF -> AclPrinter.token(reply, false, terminal);
            case BOOTSTRAP, CREATE_TOKEN -> AclPrinter.token(reply, true, terminal);
            case TOKENS -> AclPrinter.tokens(reply, terminal);
            case POLICIES -> AclPrinter.policies(reply, terminal);
            case POLICY -> terminal.line(reply.json().path("Rules").asText().stripTrailing());
            case NODE_TOKEN -> terminal.line(reply.json().path("Token").asText());
            case APPLY_POLICY -> terminal.line("Wrote policy " + arguments.getFirst() + ".");
            case DELETE_TOKEN -> terminal.line("Deleted token " + arguments.getFirst() + ".");
            case DELETE_POLICY ->
                terminal.line((reply.json().asBoolean() ? "Deleted policy " : "There was no policy ")
                        + arguments.getFirst() + ".");
        }
    }

    /** An option that was ignored could leave a token or a policy wider than it was meant to be. */
    private void refuseStrayOptions() {
        if (action != Action.CREATE_TOKEN
                && (management || !policies.isEmpty() || !roles.isEmpty() || !ttl.isEmpty())) {
            throw new CommandFailure("--policy, --role, --management and --ttl are for create-token.");
        }
        if (action != Action.APPLY_POLICY && !(job.isEmpty() && description.isEmpty())) {
            throw new CommandFailure("--job and --description are for apply-policy.");
        }
    }

    private HttpReply send(ApiClient api) {
        String name = arguments.isEmpty() ? "" : HttpEndpoint.escape(arguments.getFirst());
        return switch (action) {
            case SELF -> api.get("/acl/token/self");
            case BOOTSTRAP -> api.send("PUT", "/acl/bootstrap", null);
            case TOKENS -> api.get("/acl/tokens");
            case CREATE_TOKEN -> api.send("PUT", "/acl/token", newToken());
            case DELETE_TOKEN -> api.send("DELETE", "/acl/token/" + name, null);
            case POLICIES -> api.get("/acl/policies");
            case POLICY -> api.get("/acl/policy/" + name);
            case APPLY_POLICY -> api.send("PUT", "/acl/policy/" + name, newPolicy(api.namespace()));
            case DELETE_POLICY -> api.send("DELETE", "/acl/policy/" + name, null);
            case NODE_TOKEN -> api.send("PUT", "/acl/node-token/" + IdLookup.node(api, arguments.getFirst()), null);
        };
    }

    private Map<String, Object> newToken() {
        if (management != (policies.isEmpty() && roles.isEmpty())) {
            throw new CommandFailure("give the token --policy or --role, or else --management.");
        }
        return Map.of(
                "Name",
                arguments.getFirst(),
                "Type",
                management ? "management" : "client",
                "Policies",
                policies,
                "Roles",
                roles.stream().map(role -> Map.of("Name", role)).toList(),
                "ExpirationTTL",
                ttl);
    }

    private Map<String, Object> newPolicy(String namespace) {
        String[] to = (job + "//").split("/", 4);
        Map<String, String> workloads = job.isEmpty()
                ? Map.of()
                : Map.of("Namespace", namespace, "JobID", to[0], "Group", to[1], "Task", to[2]);
        return Map.of(
                "Description", description, "Rules", UserFiles.read(Path.of(arguments.getLast())), "JobACL", workloads);
    }
}
