package dev.caravan.template.syntax;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A syntax tree is a parsed template with its named definitions.
 *
 * @param functions the names of those that it mentions
 * @param jumps whether it assigns a variable anew, breaks or continues, so that one branch can bear on what follows it
 */
public record SyntaxTree(
        String source,
        int tokens,
        Definition main,
        Map<String, Definition> named,
        Set<String> functions,
        boolean jumps) {
    /** @param slots how many variables it has, of which the first is {@code $} */
    public record Definition(List<TemplateNode> body, int slots) {}
}
