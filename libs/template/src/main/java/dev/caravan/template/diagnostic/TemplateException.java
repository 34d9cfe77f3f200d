package dev.caravan.template.diagnostic;

/** This exception says where and why a template failed. It never quotes a value, since any may be a secret. */
public final class TemplateException extends RuntimeException {

    private final String problem;

    private TemplateException(int line, int column, String problem) {
        super("line " + line + ", column " + column + ": " + problem, null, false, false);

        this.problem = problem;
    }

    /** @param source UTF-8, one byte to a char */
    public static TemplateException at(String source, int offset, String problem) {
        int line = 1;
        int column = 1;
        for (int i = 0; i < Math.min(offset, source.length()); i++) {
            char c = source.charAt(i);
            if (c == '\n') {
                line++;
                column = 1;
            } else if ((c & 0xC0) != 0x80) {
                column++;
            }
        }
        return new TemplateException(line, column, problem);
    }

    public String problem() {
        return problem;
    }
}
