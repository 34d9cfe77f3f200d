package dev.caravan.jobspec.file;

import dev.caravan.hcl.Attribute;
import dev.caravan.hcl.Block;
import dev.caravan.hcl.BodyContent;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.jobspec.draft.Origin;
import dev.caravan.jobspec.schema.Member;
import dev.caravan.jobspec.schema.MemberKind;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** An HCL origin keeps a block of a file, so that a place can be worked out if a finding needs one. */
record HclOrigin(Block block, BodyContent content) implements Origin {
    @Override
    public Span header() {
        return block.span();
    }

    @Override
    public Optional<Span> of(Member member, String key) {
        if (member.isLabel()) {
            return Optional.of(header());
        }
        Attribute attribute = content.attributes().get(member.hclName());
        if (attribute != null) {
            return Optional.of(attribute.valueSpan());
        }
        List<Block> blocks = content.blocks(member.hclName());
        String outerKey = member.kind() == MemberKind.FREE_MAP ? outermost(key) : key;
        return blocks.stream()
                .map(inner -> inner.body().names().get(outerKey))
                .filter(Objects::nonNull)
                .findFirst()
                .or(() -> blocks.stream().map(Block::span).findFirst());
    }

    /** The first step of a key such as {@code mount.target}. */
    static String outermost(String key) {
        int dot = key.indexOf('.');
        return dot < 0 ? key : key.substring(0, dot);
    }

    /** Whether something in the body could not be read, so that blocks may be missing. */
    boolean isIncomplete() {
        Set<String> read = content.blocks().stream().map(Block::type).collect(Collectors.toSet());
        return block.body().names().keySet().stream()
                .anyMatch(name -> !read.contains(name) && !content.attributes().containsKey(name));
    }
}
