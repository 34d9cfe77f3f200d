package dev.caravan.jobspec.file;

import dev.caravan.hcl.Attribute;
import dev.caravan.hcl.Block;
import dev.caravan.hcl.BodyContent;
import dev.caravan.hcl.HclBody;
import dev.caravan.hcl.HclInputs;
import dev.caravan.hcl.HclReader;
import dev.caravan.hcl.diagnostic.Diagnostics;
import dev.caravan.hcl.diagnostic.SourceText;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.value.ValueException;
import dev.caravan.jobspec.draft.BlockDraft;
import dev.caravan.jobspec.draft.JobFinding;
import dev.caravan.jobspec.draft.Phrases;
import dev.caravan.jobspec.schema.Member;
import dev.caravan.jobspec.schema.MemberKind;
import dev.caravan.jobspec.schema.Shape;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Resources;
import dev.caravan.model.job.TaskGroup;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * HCL input fills a block draft from one HCL file, by the model's declaration. What has a mistake is reported and left
 * unset.
 */
public final class HclInput {
    /** Members that refer to other blocks, and so seem wrong when those could not be read. */
    private static final Set<String> REFERENCES = Set.of("PortLabel", "AddressMode", "Volume", "TaskName");

    private static final Set<Class<?>> DECLARING = Set.of(TaskGroup.class, Network.class, Resources.class);

    private record Slot(Member member, String label) {}

    private final Diagnostics problems;
    private final Shorthands shorthands;
    private final List<HclOrigin> declaring = new ArrayList<>();
    private int blocks;

    public HclInput(Diagnostics problems) {
        this.problems = problems;
        shorthands = new Shorthands(problems);
    }

    public BlockDraft file(SourceText source, HclInputs inputs) {
        HclBody body = HclReader.read(source, inputs, problems);
        List<Block> jobs = body.content(HclSchemas.FILE, HclSchemas::home).blocks();
        if (jobs.isEmpty()) {
            problems.throwIfErrors();
            throw problems.fatal(body.span(), "the file has no job block");
        }
        for (Block extra : jobs.subList(1, jobs.size())) {
            problems.error(
                    extra.span(),
                    "a file holds one job block",
                    firstAt(jobs.getFirst().span()));
        }
        return block(jobs.getFirst(), Shape.of(Job.class));
    }

    /**
     * Whether a finding about a file that has other mistakes is not merely a consequence of those: it is about a value
     * that the file sets, and that was read.
     */
    public boolean standsAlone(JobFinding finding) {
        Member member = finding.member();
        if (member == null
                || member.kind().holdsBlocks()
                || FindingFormatter.written(finding).isEmpty()) {
            return false;
        }
        Span place = FindingFormatter.written(finding).orElseThrow();
        boolean reported = problems.errors().stream()
                .map(error -> error.span())
                .anyMatch(span -> span != null && overlap(span, place));
        boolean refers = REFERENCES.contains(member.jsonName()) || finding.key().equals("ports");
        if (reported || (refers && declaring.stream().anyMatch(HclOrigin::isIncomplete))) {
            return false;
        }
        Object value = finding.block().get(member);
        if (value instanceof Map<?, ?> entries && !finding.key().isEmpty()) {
            return entries.containsKey(HclOrigin.outermost(finding.key()));
        }
        return finding.block().has(member);
    }

    private static boolean overlap(Span a, Span b) {
        return a.source().equals(b.source()) && a.start() < b.end() && b.start() < a.end();
    }

    private BlockDraft block(Block block, Shape shape) {
        if (++blocks > BlockDraft.MAX_BLOCKS) {
            throw problems.fatal(block.span(), BlockDraft.TOO_MANY);
        }
        BodyContent content = block.body().content(HclSchemas.of(shape), HclSchemas::home);
        var draft = new BlockDraft(shape);
        var origin = new HclOrigin(block, content);
        draft.setOrigin(origin);
        if (DECLARING.contains(shape.type())) {
            declaring.add(origin);
        }
        if (shape.label() != null) {
            draft.set(shape.label(), block.labels().getFirst());
        }
        for (Attribute attribute : content.attributes().values()) {
            Member member = Objects.requireNonNull(shape.inHcl(attribute.name()));
            draft.set(member, attribute.as(HclValues.to(member.kind())).orElse(null));
        }
        if (!content.blocks().isEmpty()) {
            inner(content, draft);
        }
        for (Member member : shape.required()) {
            if (content.attribute(member.hclName()).isEmpty()) {
                problems.error(
                        block.span(),
                        "the block " + Phrases.quote(block.type()) + " needs " + Phrases.quote(member.hclName()));
            }
        }
        shorthands.expand(draft, origin);
        return draft;
    }

    private void inner(BodyContent content, BlockDraft draft) {
        var firsts = new HashMap<Member, Span>();
        var maps = new HashMap<Member, Map<String, Attribute>>();
        var lasts = new LinkedHashMap<Slot, BlockDraft>();
        for (Block block : content.blocks()) {
            Member member = Objects.requireNonNull(draft.shape().inHcl(block.type()));
            Span first = firsts.putIfAbsent(member, block.span());
            if (lastCounts(draft, member)) {
                BlockDraft read = block(block, member.shape());
                warnIfLost(lasts.put(new Slot(member, read.label()), read), read, block);
            } else if (first != null && (member.kind() == MemberKind.BLOCK || member.kind() == MemberKind.FREE_MAP)) {
                problems.error(
                        block.span(),
                        "only one " + Phrases.quote(block.type()) + " block is allowed here",
                        firstAt(first));
            } else if (member.kind().holdsBlocks()) {
                draft.add(member, block(block, member.shape()));
            } else if (member.kind() == MemberKind.FREE_MAP) {
                freeForm(block, member, draft);
            } else if (content.attribute(block.type()).isPresent()) {
                problems.error(block.span(), Phrases.quote(block.type()) + " is both an attribute and a block");
            } else {
                gather(block, maps.computeIfAbsent(member, _ -> new LinkedHashMap<>()));
            }
        }
        lasts.forEach((slot, block) -> draft.add(slot.member(), block));
        maps.forEach((member, attributes) -> draft.set(member, entries(attributes, HclValues.entryOf(member.kind()))));
    }

    /** Nomad lets these blocks be repeated under one name, and keeps the last. */
    private static boolean lastCounts(BlockDraft parent, Member member) {
        return member.kind() == MemberKind.BLOCK_MAP
                || (parent.shape().type() == TaskGroup.class && member.hclName().equals("vault"));
    }

    private void warnIfLost(@Nullable BlockDraft earlier, BlockDraft later, Block written) {
        if (earlier != null && !earlier.saysTheSameAs(later)) {
            problems.warning(
                    Objects.requireNonNull(earlier.origin()).header(),
                    "this %s block is ignored: the one at line %d replaces it"
                            .formatted(
                                    Phrases.quote(written.type()),
                                    written.span().line()));
        }
    }

    private void freeForm(Block block, Member member, BlockDraft draft) {
        try {
            draft.set(member, HclValues.as(MemberKind.FREE_MAP, block.body().freeForm()));
        } catch (ValueException e) {
            problems.error(block.span(), "invalid " + Phrases.quote(block.type()) + " block: " + e.reason());
        }
    }

    /** HCL1 merges repeated blocks such as {@code env}. */
    private void gather(Block block, Map<String, Attribute> into) {
        block.body().attributes().forEach((name, attribute) -> {
            Attribute first = into.putIfAbsent(name, attribute);
            if (first != null) {
                problems.error(attribute.nameSpan(), Phrases.quote(name) + " is set twice", firstAt(first.nameSpan()));
            }
        });
    }

    private static Map<String, Object> entries(Map<String, Attribute> attributes, MemberKind kind) {
        var entries = new LinkedHashMap<String, Object>();
        attributes.forEach(
                (name, attribute) -> attribute.as(HclValues.to(kind)).ifPresent(value -> entries.put(name, value)));
        return Collections.unmodifiableMap(entries);
    }

    private static String firstAt(Span first) {
        return "the first is at line " + first.line();
    }
}
