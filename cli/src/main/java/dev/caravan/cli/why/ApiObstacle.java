package dev.caravan.cli.why;

import dev.caravan.cli.terminal.Style;
import dev.caravan.cli.terminal.Terminal;
import java.util.List;

/** An obstacle, as the API gives it, is one reason that a job is not running or that a node is not drained. */
public record ApiObstacle(String stage, String group, String text, int nodeCount, List<String> nodes, String remedy) {
    public void print(Terminal terminal) {
        terminal.line("  " + text);
        if (nodeCount > 0) {
            terminal.line(Style.FAINT, "  " + where());
        }
        if (!remedy.isEmpty()) {
            terminal.line(Style.NOTE, "  To fix: " + remedy);
        }
    }

    private String where() {
        int unnamed = nodeCount - nodes.size();
        String count = nodeCount > 1 ? nodeCount + " nodes: " : "";
        return "on " + count + String.join(", ", nodes) + (unnamed > 0 ? " and " + unnamed + " more" : "");
    }
}
