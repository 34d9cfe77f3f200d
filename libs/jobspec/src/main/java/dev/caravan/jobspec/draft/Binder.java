package dev.caravan.jobspec.draft;

import dev.caravan.jobspec.schema.Member;
import dev.caravan.model.job.Job;
import dev.caravan.model.text.Texts;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The binder builds the job model from a block draft, holding each value to its declared bounds and choices. A value at
 * fault gets a stand-in, so that the rules can still look for other mistakes.
 */
public final class Binder {
    private final JobFindings findings;

    private Binder(JobFindings findings) {
        this.findings = findings;
    }

    public static Job bind(BlockDraft job, JobFindings findings) {
        return (Job) new Binder(findings).block(job);
    }

    private Object block(BlockDraft draft) {
        Member[] members = draft.shape().members();
        var arguments = new @Nullable Object[draft.shape().components().size()];
        for (int i = 0; i < arguments.length; i++) {
            Member member = members[i];
            if (member.isRequired() && !draft.has(member)) {
                findings.problem(draft, member.jsonName(), "is required");
            }
            arguments[i] = member.isOptional() && !draft.has(member) ? null : value(draft, member);
        }
        Object record = draft.shape().build(arguments);
        draft.bind(record);
        return record;
    }

    private Object value(BlockDraft draft, Member member) {
        Object value = draft.get(member);
        if (!member.kind().holdsBlocks() && !Texts.isWellFormedThroughout(value)) {
            findings.problem(draft, member.jsonName(), Texts.ILL_FORMED);
        }
        return switch (member.kind()) {
            case STRING -> choice(draft, member, value == null ? "" : (String) value);
            case BOOL -> value != null && (Boolean) value;
            case INT -> bounded(draft, member, value == null ? 0 : (Long) value);
            case DURATION -> duration(draft, member, value == null ? 0 : (Long) value);
            case STRINGS -> value == null ? List.of() : value;
            case INTS ->
                value == null
                        ? List.of()
                        : ((List<?>) value)
                                .stream()
                                        .map(item -> bounded(draft, member, (Long) item))
                                        .toList();
            case STRING_MAP, STRINGS_MAP, FREE_MAP -> value == null ? Map.of() : value;
            case BLOCK -> block(draft.ensure(member.jsonName()));
            case BLOCKS -> value == null ? List.of() : list(draft.blocks(member));
            case BLOCK_MAP -> value == null ? Map.of() : map(draft.blocks(member));
        };
    }

    private List<Object> list(List<BlockDraft> drafts) {
        var records = new Object[drafts.size()];
        for (int i = 0; i < records.length; i++) {
            records[i] = block(drafts.get(i));
        }
        return List.of(records);
    }

    private Map<String, Object> map(List<BlockDraft> drafts) {
        var records = new LinkedHashMap<String, Object>();
        for (BlockDraft draft : drafts) {
            if (records.put(draft.label(), block(draft)) != null) {
                findings.problem(draft, "", "is declared twice");
            }
        }
        return Collections.unmodifiableMap(records);
    }

    private Object choice(BlockDraft draft, Member member, String text) {
        if (member.takesAnyText()) {
            return text;
        }
        boolean isEnum = !member.constants().isEmpty();
        int index = member.choices().indexOf(text);
        if (index < 0 && (isEnum || !text.isEmpty())) {
            String found = text.isEmpty() ? "" : ", not " + Phrases.quote(text);
            findings.problem(draft, member.jsonName(), "must be " + Phrases.either(member.choices()) + found);
        }
        return isEnum ? member.constants().get(Math.max(index, 0)) : text;
    }

    private int bounded(BlockDraft draft, Member member, long number) {
        if (number < member.min()) {
            String bound = member.min() == 0 ? "cannot be negative" : "must be at least " + member.min();
            findings.problem(draft, member.jsonName(), bound + ", but is " + number);
        } else if (number > member.max()) {
            findings.problem(draft, member.jsonName(), "must be at most " + member.max() + ", but is " + number);
        }
        return (int) Math.clamp(number, member.min(), member.max());
    }

    private Duration duration(BlockDraft draft, Member member, long nanos) {
        if (nanos < 0) {
            findings.problem(draft, member.jsonName(), "cannot be negative");
        }
        return Duration.ofNanos(Math.max(nanos, 0));
    }
}
