package dev.caravan.jobspec.schema;

import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A shape is what one record of the job model declares. It is read on first use, so a command pays only for its blocks.
 *
 * <p>Every job is walked several times, and with the quick compiler a list's iterator took a fifth of that. So the
 * walks get arrays, which are shared and must not be changed.
 */
public final class Shape {
    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            return new Shape(type);
        }
    };

    private final Class<?> type;
    private final Constructor<?> constructor;
    private final Member[] members;
    private final Member[] nesting;
    private final Member[] defaulted;
    private final List<Member> components;
    private final List<Member> sortedComponents;
    private final Member[] required;
    private final Map<String, Member> byName = new HashMap<>();
    private final Map<String, Member> byFoldedName = new HashMap<>();
    private final Map<String, Member> byHclName = new HashMap<>();
    private final @Nullable Member label;
    private final @Nullable Member name;
    private final boolean marksReplacing;

    private Shape(Class<?> type) {
        this.type = type;
        constructor = type.getConstructors()[0];
        constructor.setAccessible(true);
        var all = new ArrayList<Member>();
        declare(type, all);
        components = List.copyOf(all);
        Class<?> extras = InputOnlyMembers.OF.get(type);
        if (extras != null) {
            declare(extras, all);
        }
        members = all.toArray(new Member[0]);
        var holders = new ArrayList<Member>();
        var withDefault = new ArrayList<Member>();
        var needed = new ArrayList<Member>();
        Member labelled = null;
        boolean marks = false;
        var sorted = new TreeMap<String, Member>();
        for (Member member : members) {
            byName.put(member.jsonName(), member);
            byFoldedName.put(member.jsonName().toLowerCase(Locale.ROOT), member);
            if (member.inHcl()) {
                byHclName.put(member.hclName(), member);
            }
            if (member.isRequired()) {
                needed.add(member);
            }
            if (member.kind().holdsBlocks()) {
                holders.add(member);
            }
            if (member.declaredDefault() != null) {
                withDefault.add(member);
            }
            marks |= member.replaces();
            if (member.isLabel()) {
                labelled = member;
            }
            if (member.index() < components.size()) {
                sorted.put(member.jsonName(), member);
            }
        }
        sortedComponents = List.copyOf(sorted.values());
        nesting = holders.toArray(new Member[0]);
        defaulted = withDefault.toArray(new Member[0]);
        required = needed.toArray(new Member[0]);
        marksReplacing = marks;
        label = labelled;
        name = labelled != null ? labelled : byName.getOrDefault("Name", byName.get("DestPath"));
    }

    public static Shape of(Class<?> type) {
        return SHAPES.get(type);
    }

    public Class<?> type() {
        return type;
    }

    /** All that input may hold: the components, then the {@link InputOnlyMembers}. */
    public Member[] members() {
        return members;
    }

    /** The members that hold blocks. */
    public Member[] nesting() {
        return nesting;
    }

    /** The members that declare a default. */
    public Member[] defaulted() {
        return defaulted;
    }

    /** The members of the record itself, in its order. */
    public List<Member> components() {
        return components;
    }

    /** The components by name, an order that does not change when the record is edited. */
    public List<Member> sortedComponents() {
        return sortedComponents;
    }

    public Member[] required() {
        return required;
    }

    public @Nullable Member label() {
        return label;
    }

    /** The member by which a person tells one such block from another. */
    public @Nullable Member name() {
        return name;
    }

    /** Whether only some members force a replacement. Without marks, all do. */
    public boolean marksReplacing() {
        return marksReplacing;
    }

    /** For names written in our own code, which must exist. */
    public Member member(String jsonName) {
        Member member = byName.get(jsonName);
        if (member == null) {
            throw new IllegalArgumentException(type.getSimpleName() + " has no member " + jsonName);
        }
        return member;
    }

    /** Case does not count, as in Go, where most clients are written. */
    public @Nullable Member inJson(String name) {
        Member member = byName.get(name);
        if (member == null) {
            member = byFoldedName.get(name.toLowerCase(Locale.ROOT));
        }
        return member != null && member.inJson() ? member : null;
    }

    public @Nullable Member inHcl(String name) {
        return byHclName.get(name);
    }

    public Object build(@Nullable Object[] arguments) {
        try {
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot build a " + type.getSimpleName(), e);
        }
    }

    private static void declare(Class<?> record, List<Member> into) {
        for (RecordComponent component : record.getRecordComponents()) {
            into.add(new Member(into.size(), component));
        }
    }
}
