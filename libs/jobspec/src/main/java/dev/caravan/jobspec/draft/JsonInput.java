package dev.caravan.jobspec.draft;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.jobspec.schema.Member;
import dev.caravan.jobspec.schema.MemberKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** JSON input fills a block draft from API JSON, checking each value's type against the declaration. */
public final class JsonInput {
    private final BlockDraft job;
    private final JobFindings findings;
    private final Function<JsonNode, @Nullable Origin> origins;
    private int blocks;

    private JsonInput(BlockDraft job, JobFindings findings, Function<JsonNode, @Nullable Origin> origins) {
        this.origins = origins;
        this.job = job;
        this.findings = findings;
    }

    /** {@code origins} tells where an object was written, if the JSON is from a file. */
    public static void read(
            JsonNode json, BlockDraft into, JobFindings findings, Function<JsonNode, @Nullable Origin> origins) {
        if (json.isObject()) {
            new JsonInput(into, findings, origins).block(json, into);
        } else {
            findings.problem(into, "", "must be an object, not " + describe(json));
        }
    }

    private void block(JsonNode json, BlockDraft draft) {
        for (var property : json.properties()) {
            JsonNode value = property.getValue();
            if (value.isNull() || findings.isFull()) {
                continue;
            }
            Member member = draft.shape().inJson(property.getKey());
            if (member == null) {
                unknown(draft, property.getKey(), value);
            } else if (draft.get(member) != null) {
                findings.problem(draft, member.jsonName(), "is set twice; case does not count in names");
            } else if (member.kind().holdsBlocks()) {
                blocks(value, draft, member);
            } else {
                draft.set(member, new Slot(draft, member).read(value));
            }
        }
    }

    private void unknown(BlockDraft draft, String name, JsonNode value) {
        // Clients of other Nomad versions send their own members, empty.
        if (value.isTextual() ? value.textValue().isEmpty() : value.isContainerNode() && value.isEmpty()) {
            return;
        }
        Member inFiles = draft.shape().inHcl(name);
        List<String> names = Stream.of(draft.shape().members())
                .filter(Member::inJson)
                .map(Member::jsonName)
                .toList();
        String hint = inFiles != null && inFiles.inJson()
                ? "; in API JSON it is " + Phrases.quote(inFiles.jsonName())
                : Phrases.didYouMean(name, names);
        if (hint.isEmpty()) {
            findings.warning(draft, "", "the unknown member " + Phrases.quote(name) + " is ignored");
        } else {
            // A misspelt constraint or pool would let the job run where it must not.
            findings.problem(draft, "", name, "the member " + Phrases.quote(name) + " is unknown" + hint);
        }
    }

    private void blocks(JsonNode json, BlockDraft draft, Member member) {
        var slot = new Slot(draft, member);
        if (member.kind() == MemberKind.BLOCKS ? !json.isArray() : !json.isObject()) {
            slot.wrong("", member.kind().description(), json);
        } else if (member.kind() == MemberKind.BLOCK) {
            child(json, slot, "");
        } else if (member.kind() == MemberKind.BLOCKS) {
            for (int i = 0; i < json.size(); i++) {
                child(json.get(i), slot, Integer.toString(i));
            }
        } else {
            for (var entry : json.properties()) {
                BlockDraft child = child(entry.getValue(), slot, entry.getKey());
                if (child != null) {
                    child.set(Objects.requireNonNull(child.shape().label()), entry.getKey());
                }
            }
        }
    }

    private @Nullable BlockDraft child(JsonNode json, Slot slot, String key) {
        if (!json.isObject()) {
            slot.wrong(key, "an object", json);
            return null;
        } else if (++blocks > BlockDraft.MAX_BLOCKS) {
            findings.problem(job, "", BlockDraft.TOO_MANY);
            return null;
        }
        BlockDraft child = slot.draft.add(slot.member, new BlockDraft(slot.member.shape()));
        child.setOrigin(origins.apply(json));
        block(json, child);
        return child;
    }

    private static String describe(JsonNode json) {
        // Never the text itself, which could be a secret.
        return switch (json.getNodeType()) {
            case ARRAY -> "a list";
            case OBJECT -> "an object";
            case STRING -> "a string";
            case NUMBER, BOOLEAN -> Phrases.shorten(json.asText());
            default -> "null";
        };
    }

    /** One member of one block. A value of the wrong type is reported, and read as unset. */
    private final class Slot {
        private final BlockDraft draft;
        private final Member member;

        Slot(BlockDraft draft, Member member) {
            this.draft = draft;
            this.member = member;
        }

        @Nullable
        Object read(JsonNode json) {
            return member.kind() == MemberKind.FREE_MAP && json.isObject()
                    ? free(json, 0)
                    : read(member.kind(), json, "");
        }

        private @Nullable Object read(MemberKind kind, JsonNode json, String key) {
            Object value = switch (kind) {
                case STRING -> json.textValue();
                case BOOL -> json.isBoolean() ? json.booleanValue() : null;
                case INT, DURATION ->
                    json.canConvertToExactIntegral() && json.canConvertToLong() ? json.longValue() : null;
                case STRINGS -> list(MemberKind.STRING, json, key);
                case INTS -> list(MemberKind.INT, json, key);
                case STRING_MAP -> map(MemberKind.STRING, json);
                case STRINGS_MAP -> map(MemberKind.STRINGS, json);
                default -> null;
            };
            if (value == null) {
                wrong(key, kind == MemberKind.DURATION ? "a whole number of nanoseconds" : kind.description(), json);
            }
            return value;
        }

        private @Nullable List<Object> list(MemberKind kind, JsonNode json, String key) {
            if (!json.isArray()) {
                return null;
            }
            var items = new ArrayList<Object>(json.size());
            for (int i = 0; i < json.size() && !findings.isFull(); i++) {
                Object item = read(kind, json.get(i), key.isEmpty() ? Integer.toString(i) : key);
                if (item != null) {
                    items.add(item);
                }
            }
            return List.copyOf(items);
        }

        private @Nullable Map<String, Object> map(MemberKind kind, JsonNode json) {
            if (!json.isObject()) {
                return null;
            }
            var entries = new LinkedHashMap<String, Object>();
            for (var entry : json.properties()) {
                Object value = entry.getValue().isNull() ? null : read(kind, entry.getValue(), entry.getKey());
                if (value != null) {
                    entries.put(entry.getKey(), value);
                }
            }
            return Collections.unmodifiableMap(entries);
        }

        private @Nullable Object free(JsonNode json, int depth) {
            if (depth > FreeValues.MAX_DEPTH) {
                findings.problem(draft, member.jsonName(), "is nested more than " + FreeValues.MAX_DEPTH + " deep");
                return null;
            } else if (json.isObject()) {
                var entries = new LinkedHashMap<String, Object>();
                for (var entry : json.properties()) {
                    Object value = free(entry.getValue(), depth + 1);
                    if (value != null) {
                        entries.put(entry.getKey(), value);
                    }
                }
                return Collections.unmodifiableMap(entries);
            } else if (json.isArray()) {
                var items = new ArrayList<@Nullable Object>(json.size());
                for (JsonNode item : json) {
                    items.add(free(item, depth + 1));
                }
                return Collections.unmodifiableList(items);
            } else if (json.isNumber()) {
                return number(json);
            }
            return json.isBoolean() ? Boolean.valueOf(json.booleanValue()) : json.textValue();
        }

        private @Nullable Number number(JsonNode json) {
            if (Double.isFinite(json.doubleValue())) {
                return FreeValues.number(json.decimalValue());
            }
            findings.problem(draft, member.jsonName(), "holds a number that is too large");
            return null;
        }

        void wrong(String key, String wanted, JsonNode found) {
            findings.problem(draft, member.jsonName(), key, "must be " + wanted + ", not " + describe(found));
        }
    }
}
