package dev.caravan.jobspec.draft;

import dev.caravan.jobspec.schema.Member;
import dev.caravan.jobspec.schema.MemberKind;
import dev.caravan.jobspec.schema.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A block draft is a block of a job on its way from input to the model: well typed (see {@link MemberKind}), but with members
 * still unset. It knows its place in the job, so that a problem can be named by its path.
 */
public final class BlockDraft {
    /** Bounds what a small input of many empty blocks can grow into. */
    public static final int MAX_BLOCKS = 20_000;

    public static final String TOO_MANY = "a job may have at most " + MAX_BLOCKS + " blocks";

    private final Shape shape;
    private final @Nullable Object[] values;
    private @Nullable BlockDraft parent;
    private @Nullable Member via;
    private @Nullable Origin origin;
    private @Nullable Object bound;

    public BlockDraft(Shape shape) {
        this.shape = shape;
        values = new Object[shape.members().length];
    }

    public Shape shape() {
        return shape;
    }

    public @Nullable BlockDraft parent() {
        return parent;
    }

    /** The parent's member that holds this block. */
    public @Nullable Member via() {
        return via;
    }

    public @Nullable Object get(Member member) {
        return values[member.index()];
    }

    public @Nullable Object get(String name) {
        return get(shape.member(name));
    }

    /** An empty string counts as unset: JSON written by Go cannot tell the two apart. */
    public boolean has(Member member) {
        Object value = get(member);
        return value != null && !(value instanceof String text && text.isEmpty());
    }

    public boolean has(String name) {
        return has(shape.member(name));
    }

    public String text(String name) {
        return get(name) instanceof String text ? text : "";
    }

    public long number(String name) {
        return get(name) instanceof Long number ? number : 0;
    }

    public boolean flag(String name) {
        return get(name) instanceof Boolean flag && flag;
    }

    public @Nullable BlockDraft block(String name) {
        return (BlockDraft) get(name);
    }

    /** The member's blocks, whether it holds one or many. */
    @SuppressWarnings("unchecked") // Only add() fills such a member.
    public List<BlockDraft> blocks(Member member) {
        Object value = get(member);
        return value == null ? List.of() : value instanceof BlockDraft only ? List.of(only) : (List<BlockDraft>) value;
    }

    public List<BlockDraft> blocks(String name) {
        return blocks(shape.member(name));
    }

    /** For members that hold no blocks. */
    public void set(Member member, @Nullable Object value) {
        values[member.index()] = value;
    }

    public void set(String name, Object value) {
        set(shape.member(name), value);
    }

    public void fill(String name, Object value) {
        Member member = shape.member(name);
        if (!has(member)) {
            set(member, value);
        }
    }

    public void clear(String name) {
        set(shape.member(name), null);
    }

    /** Adds a block to the member's, or makes it the member's one block. */
    public BlockDraft add(Member member, BlockDraft child) {
        child.parent = this;
        child.via = member;
        if (member.kind() == MemberKind.BLOCK) {
            set(member, child);
        } else {
            if (get(member) == null) {
                set(member, new ArrayList<BlockDraft>());
            }
            blocks(member).add(child);
        }
        return child;
    }

    public BlockDraft add(String name, BlockDraft child) {
        return add(shape.member(name), child);
    }

    /** Empties the member, and returns the blocks that it held. */
    public List<BlockDraft> take(String name) {
        List<BlockDraft> taken = blocks(name);
        clear(name);
        return taken;
    }

    /** The member's one block, which is added if it is missing. */
    public BlockDraft ensure(String name) {
        Member member = shape.member(name);
        return get(member) instanceof BlockDraft block ? block : add(member, new BlockDraft(member.shape()));
    }

    /** Gives the named block those members of an outer block that it leaves unset. */
    public void inherit(String name, @Nullable BlockDraft outer) {
        if (outer != null) {
            BlockDraft inner = ensure(name);
            for (Member member : inner.shape.members()) {
                if (!inner.has(member) && outer.has(member)) {
                    inner.set(member, outer.get(member));
                }
            }
        }
    }

    /** Visits this block, then all beneath it. */
    public void walk(Consumer<BlockDraft> visitor) {
        visitor.accept(this);
        for (Member member : shape.nesting()) {
            for (BlockDraft child : blocks(member)) {
                child.walk(visitor);
            }
        }
    }

    /** Empty if blocks of this shape have no label. */
    public String label() {
        Member label = shape.label();
        return label != null && get(label) instanceof String text ? text : "";
    }

    /** What a person calls this block, or nothing. A check's default name, with its quotes, would only confuse. */
    String name() {
        Member name = shape.name();
        return name != null && get(name) instanceof String text && text.indexOf('"') < 0 ? text : "";
    }

    /** Among the blocks of the parent's member, from 0. */
    int position() {
        return parent == null || via == null ? 0 : parent.blocks(via).indexOf(this);
    }

    /** Null for a block that no file holds. */
    public @Nullable Origin origin() {
        return origin;
    }

    public void setOrigin(@Nullable Origin origin) {
        this.origin = origin;
    }

    /** A copy of this block and all beneath it. Other values are immutable, and are shared. */
    public BlockDraft copy() {
        var copy = new BlockDraft(shape);
        copy.origin = origin;
        System.arraycopy(values, 0, copy.values, 0, values.length);
        for (Member member : shape.nesting()) {
            if (get(member) != null) {
                copy.set(member, null);
                for (BlockDraft child : blocks(member)) {
                    copy.add(member, child.copy());
                }
            }
        }
        return copy;
    }

    /** Whether the other block, of the same shape, sets the same values throughout. */
    public boolean saysTheSameAs(BlockDraft other) {
        for (Member member : shape.members()) {
            if (!member.kind().holdsBlocks()) {
                if (!Objects.equals(get(member), other.get(member))) {
                    return false;
                }
                continue;
            }
            List<BlockDraft> ours = blocks(member);
            List<BlockDraft> theirs = other.blocks(member);
            if (ours.size() != theirs.size()
                    || !IntStream.range(0, ours.size())
                            .allMatch(i -> ours.get(i).saysTheSameAs(theirs.get(i)))) {
                return false;
            }
        }
        return true;
    }

    /** In the order of the shape's members. Not to be changed. */
    @Nullable
    Object[] values() {
        return values;
    }

    @Nullable
    Object bound() {
        return bound;
    }

    void bind(Object record) {
        bound = record;
    }
}
