package dev.caravan.api.plumbing.acl;

import dev.caravan.api.plumbing.acl.Policy.Area;
import dev.caravan.api.plumbing.acl.Policy.Grant;
import dev.caravan.api.plumbing.acl.Policy.Level;
import dev.caravan.api.plumbing.acl.Policy.PoolCapability;
import dev.caravan.api.plumbing.acl.Policy.VariableGrant;
import dev.caravan.api.plumbing.acl.Policy.VolumeCapability;
import dev.caravan.hcl.Attribute;
import dev.caravan.hcl.Block;
import dev.caravan.hcl.BodyContent;
import dev.caravan.hcl.BodySchema;
import dev.caravan.hcl.HclBody;
import dev.caravan.hcl.HclInputs;
import dev.caravan.hcl.HclReader;
import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.Diagnostics;
import dev.caravan.hcl.diagnostic.HclException;
import dev.caravan.hcl.diagnostic.NearNames;
import dev.caravan.hcl.diagnostic.SourceText;
import dev.caravan.hcl.value.Value;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.namespace.Namespace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * This reader parses a policy's rules, in HCL or JSON. Whatever it does not know is an error, since a typo could undo
 * a denial.
 */
public final class PolicyReader {
    static final int MAX_LENGTH = 64 * 1024;

    private static final BodySchema NAMESPACE = BodySchema.builder()
            .attribute("policy", "capabilities")
            .block("variables")
            .build();
    private static final BodySchema VARIABLES =
            BodySchema.builder().block("path", "path").build();
    private static final BodySchema PATH =
            BodySchema.builder().attribute("capabilities").build();
    private static final BodySchema NAMED =
            BodySchema.builder().attribute("policy", "capabilities").build();
    private static final BodySchema AREA =
            BodySchema.builder().attribute("policy").build();

    private static final Map<String, Set<PoolCapability>> POOL_SHORTHANDS = Map.of(
            "deny", Set.of(PoolCapability.DENY),
            "read", Set.of(PoolCapability.READ),
            "write", Set.of(PoolCapability.READ, PoolCapability.WRITE, PoolCapability.DELETE));
    private static final Map<String, Set<VolumeCapability>> VOLUME_SHORTHANDS = Map.of(
            "deny", Set.of(VolumeCapability.DENY),
            "read", Set.of(VolumeCapability.MOUNT_READONLY),
            "write", Set.of(VolumeCapability.MOUNT_READONLY, VolumeCapability.MOUNT_READWRITE));

    private final Diagnostics problems = new Diagnostics();
    private final List<Grant<Capability>> namespaces = new ArrayList<>();
    private final List<VariableGrant> variables = new ArrayList<>();
    private final List<Grant<PoolCapability>> pools = new ArrayList<>();
    private final List<Grant<VolumeCapability>> volumes = new ArrayList<>();
    private final Map<Area, Level> areas = new EnumMap<>(Area.class);

    private PolicyReader() {}

    /** Throws a {@link Refusal} that shows each mistake at its line. */
    public static Policy read(String name, String rules) {
        if (rules.length() > MAX_LENGTH) {
            throw Refusal.invalid("Rules: longer than " + MAX_LENGTH + " characters; split the policy");
        }
        try {
            return new PolicyReader().file(SourceText.of(name, rules));
        } catch (HclException e) {
            throw Refusal.invalid(String.valueOf(e.getMessage()));
        }
    }

    private Policy file(SourceText source) {
        HclBody body = HclReader.read(source, HclInputs.NONE, problems);
        BodySchema.Builder schema = BodySchema.builder()
                .block("namespace", body.isJson() ? "name" : "name?")
                .block("node_pool", "name")
                .block("host_volume", "name");
        words(Area.values()).keySet().forEach(schema::block);
        for (Block block : body.content(schema.build()).blocks()) {
            switch (block.type()) {
                case "namespace" -> namespace(block);
                case "node_pool" -> pools.add(grant(block, PoolCapability.values(), POOL_SHORTHANDS));
                case "host_volume" -> volumes.add(grant(block, VolumeCapability.values(), VOLUME_SHORTHANDS));
                default -> area(block);
            }
        }
        problems.throwIfErrors();
        return new Policy(namespaces, variables, pools, volumes, areas);
    }

    private void namespace(Block block) {
        var name = new Glob(
                block.labels().isEmpty() ? Namespace.DEFAULT : block.labels().getFirst());
        if (!name.text().matches("[a-zA-Z0-9*-]{1,128}")) {
            problems.error(block.span(), "a namespace's name is letters, digits and dashes, with * for any text");
        }
        BodyContent content = block.body().content(NAMESPACE);
        namespaces.add(new Grant<>(name, capabilities(content, Capability.values(), Capability.shorthands())));
        for (Block each : content.blocks()) {
            for (Block path : each.body().content(VARIABLES).blocks()) {
                var glob = new Glob(path.labels().getFirst());
                if (glob.text().isEmpty() || glob.text().startsWith("/")) {
                    problems.error(path.span(), "this path matches no variable", "write it with no leading slash");
                }
                variables.add(new VariableGrant(
                        name, glob, capabilities(path.body().content(PATH), VariableCapability.values(), Map.of())));
            }
        }
    }

    private void area(Block block) {
        Area area = Area.valueOf(block.type().toUpperCase(Locale.ROOT));
        Map<String, Level> levels =
                words(area == Area.PLUGIN ? Level.values() : new Level[] {Level.READ, Level.WRITE, Level.DENY});
        Optional<Attribute> policy = block.body().content(AREA).attribute("policy");
        if (policy.isEmpty()) {
            problems.error(block.span(), "this block needs a policy", "write policy = \"read\", \"write\" or \"deny\"");
        }
        policy.flatMap(it -> it.as(Value::asString).flatMap(word -> known(it, word, levels)))
                .ifPresent(level -> areas.merge(area, level, (a, b) -> a.compareTo(b) > 0 ? a : b));
    }

    private <C extends Enum<C>> Grant<C> grant(Block block, C[] all, Map<String, Set<C>> shorthands) {
        return new Grant<>(
                new Glob(block.labels().getFirst()), capabilities(block.body().content(NAMED), all, shorthands));
    }

    private <C extends Enum<C>> Set<C> capabilities(BodyContent content, C[] all, Map<String, Set<C>> shorthands) {
        var found = new HashSet<C>();
        content.attribute("policy")
                .flatMap(it -> it.as(Value::asString).flatMap(word -> known(it, word, shorthands)))
                .ifPresent(found::addAll);
        content.attribute("capabilities")
                .ifPresent(it -> it.as(value ->
                                value.asList().stream().map(Value::asString).toList())
                        .orElse(List.of())
                        .forEach(word -> known(it, word, words(all)).ifPresent(found::add)));
        return Set.copyOf(found);
    }

    private <T> Optional<T> known(Attribute at, String word, Map<String, T> meanings) {
        if (!meanings.containsKey(word)) {
            String near = NearNames.hint(word, meanings.keySet());
            problems.error(
                    at.valueSpan(),
                    Diagnostic.quote(word) + " is not allowed in " + at.name(),
                    near != null ? near : "use one of " + String.join(", ", new TreeSet<>(meanings.keySet())));
        }
        return Optional.ofNullable(meanings.get(word));
    }

    private static <E extends Enum<E>> Map<String, E> words(E[] all) {
        return Arrays.stream(all).collect(Collectors.toMap(PolicyReader::word, it -> it));
    }

    /** As a policy spells it. */
    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
