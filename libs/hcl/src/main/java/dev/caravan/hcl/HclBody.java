package dev.caravan.hcl;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.eval.LoopScope;
import dev.caravan.hcl.eval.WorkBudget;
import dev.caravan.hcl.syntax.BodyItem;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A body is the inside of a file or block, in either syntax. Read it once, in one of three ways. */
public final class HclBody {
    final List<BodyItem> items;
    final boolean json;
    final LoopScope scope;
    final ReadContext context;
    private final Span span;

    HclBody(List<BodyItem> items, Span span, boolean json, LoopScope scope, ReadContext context) {
        this.items = items;
        this.span = span;
        this.json = json;
        this.scope = scope;
        this.context = context;
    }

    /** Returns where to report something that the body lacks: its block's header, or the start of the file. */
    public Span span() {
        return span;
    }

    /** Returns whether the body was written in JSON. */
    public boolean isJson() {
        return json;
    }

    /**
     * Reads by a schema, and expands dynamic blocks. Unknown names, repeated attributes and wrong numbers of labels are
     * reported and left out.
     */
    public BodyContent content(BodySchema schema) {
        return content(schema, _ -> null);
    }

    /**
     * Reads by a schema, with the caller's own hint for an unknown name, such as where it belongs. Null gives a near
     * name.
     */
    public BodyContent content(BodySchema schema, Function<String, @Nullable String> hints) {
        chargeForReading();
        return new SchemaReader(this, schema, hints).read();
    }

    /** Reads a body of attributes with any names, in the order written. A block in it is reported. */
    public Map<String, Attribute> attributes() {
        chargeForReading();
        var attributes = new LinkedHashMap<String, Attribute>();
        for (BodyItem item : items) {
            if (item instanceof BodyItem.Assignment assignment) {
                put(assignment, attributes);
            } else {
                String name = Diagnostic.quote(item.name());
                context.error(item.nameSpan(), "the block " + name + " is not allowed here", "write name = value");
            }
        }
        return attributes;
    }

    /**
     * Reads a body of any shape as one object, the way that Nomad reads a driver's configuration. Null attributes are
     * dropped. Blocks of one type become a list of objects, with one more such level for each label. In the native
     * syntax an attribute whose value is an object becomes a list of that object, so that both ways to write it agree.
     * A dynamic block is not expanded: it is a block like any other. Whatever has a mistake is reported and left out.
     */
    public Value freeForm() {
        return context.attempt(span, () -> FreeFormReader.read(this)).orElseGet(() -> MapValue.object(Map.of()));
    }

    /** Returns the names written in the body, each with its first place. This reports nothing and evaluates nothing. */
    public Map<String, Span> names() {
        var names = new LinkedHashMap<String, Span>();
        for (BodyItem item : items) {
            if (!isComment(item)) {
                names.putIfAbsent(item.name(), item.nameSpan());
            }
        }
        return names;
    }

    HclBody nested(List<BodyItem> inner, Span header) {
        return new HclBody(inner, header, json, scope, context);
    }

    HclBody with(String name, Value value) {
        return new HclBody(items, span, json, scope.with(name, value), context);
    }

    boolean isComment(BodyItem item) {
        return json && item.name().equals("//");
    }

    void put(BodyItem.Assignment assignment, Map<String, Attribute> attributes) {
        if (isComment(assignment)) {
            return;
        }
        Attribute first = attributes.putIfAbsent(assignment.name(), new Attribute(assignment, scope, context));
        if (first != null) {
            context.error(
                    assignment.nameSpan(),
                    Diagnostic.quote(assignment.name()) + " is set twice",
                    "it was first set at line " + first.nameSpan().line());
        }
    }

    void chargeForReading() {
        context.spend(span, WorkBudget.STEP * (items.size() + 4L));
    }
}
