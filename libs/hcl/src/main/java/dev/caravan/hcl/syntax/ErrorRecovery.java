package dev.caravan.hcl.syntax;

/** Error recovery finds where to go on after a syntax error, so that later errors are found and none is made up. */
final class ErrorRecovery {
    private ErrorRecovery() {}

    /**
     * Skips the statement that began at {@code start}. Brackets and quotes may be what is broken, so it goes by braces
     * and indentation alone.
     */
    static int nextStatement(HclLexer lexer, int start) {
        String text = lexer.text;
        int failedAt = Math.max(lexer.start, start + 1);
        int indent = indent(text, start);
        int braces = 0;
        for (int i = start; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '{') {
                braces++;
            } else if (c == '}' && --braces < 0 && i >= failedAt) {
                return i;
            } else if (c == '<' && lexer.at(i + 1) == '<') {
                i = heredocEnd(lexer, i);
            } else if (c == '\n') {
                int first = i + 1;
                while (lexer.at(first) == ' ' || lexer.at(first) == '\t') {
                    first++;
                }
                int width = first - i - 1;
                boolean name = Character.isLetter(lexer.at(first));
                boolean outdented = width < indent && (name || lexer.at(first) == '}');
                if (first >= failedAt && (outdented || (name && width <= indent && braces <= 0))) {
                    return i;
                }
            }
        }
        return text.length();
    }

    /** Returns the position of the heredoc's last character, or of the file's if it never ends. */
    private static int heredocEnd(HclLexer lexer, int start) {
        int from = start + (lexer.at(start + 2) == '-' ? 3 : 2);
        String marker = lexer.text.substring(from, lexer.nameEnd(from));
        if (marker.isEmpty()) {
            return start + 1;
        }
        int end = lexer.lineEnd(from);
        while (end < lexer.text.length()) {
            int line = end + 1;
            end = lexer.lineEnd(line);
            if (lexer.text.substring(line, end).strip().equals(marker)) {
                break;
            }
        }
        return end - 1;
    }

    /** Counts the blanks just before a position. */
    static int indent(String text, int position) {
        int i = position;
        while (i > 0 && (text.charAt(i - 1) == ' ' || text.charAt(i - 1) == '\t')) {
            i--;
        }
        return position - i;
    }
}
