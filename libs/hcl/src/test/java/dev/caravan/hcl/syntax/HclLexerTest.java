package dev.caravan.hcl.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.hcl.diagnostic.Diagnostics;
import dev.caravan.hcl.diagnostic.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HclLexerTest {
    private record Lexeme(HclToken token, String text) {}

    private static final List<Lexeme> LEXEMES = Stream.of("""
            NAME a-b|NAME _é1|NAME 駱駝|NUMBER 12|NUMBER 1.5e-3|NUMBER 0xfF|OPEN_BRACE {|CLOSE_BRACE }|OPEN_PAREN (|\
            CLOSE_BRACKET ]|STRIP_CLOSE_BRACE ~}|COMMA ,|DOT .|ELLIPSIS ...|ASSIGN =|EQUAL ==|ARROW =>|NOT !|NOT_EQUAL !=|\
            AND &&|LESS <|LESS_OR_EQUAL <=|GREATER_OR_EQUAL >=|MINUS -|STAR *|SLASH /|PERCENT %|INVALID '""".split("\\|"))
            .map(pair -> pair.split(" ", 2))
            .map(pair -> new Lexeme(HclToken.valueOf(pair[0]), pair[1]))
            .toList();
    private static final List<String> GAPS = List.of(" ", "\t", "\n", "\r\n", " # é \"\n", " // /*\r\n", " /* # */");

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void blanksAndCommentsNeverChangeTheTokens(long seed) {
        var random = new Random(seed);
        var written = new ArrayList<Lexeme>();
        var afterNewline = new ArrayList<Boolean>();
        var text = new StringBuilder("first");
        for (int i = 0; i < 5000; i++) {
            String gap = GAPS.get(random.nextInt(GAPS.size()));
            written.add(LEXEMES.get(random.nextInt(LEXEMES.size())));
            afterNewline.add(gap.contains("\n"));
            text.append(gap).append(written.getLast().text());
        }

        HclLexer lexer = lexer(text.toString());
        for (int i = 0; i < written.size(); i++) {
            lexer.advance();
            assertThat(new Lexeme(lexer.token, lexer.span().text())).isEqualTo(written.get(i));
            assertThat(lexer.startsLine).isEqualTo(afterNewline.get(i));
        }
        lexer.advance();
        assertThat(lexer.token).isEqualTo(HclToken.END);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void anyTextIsCutIntoTokensThatMoveForward(long seed) {
        var random = new Random(seed);
        for (int run = 0; run < 500; run++) {
            var text = new StringBuilder();
            random.ints(40, 0, random.nextBoolean() ? 128 : 0x20000).forEach(text::appendCodePoint);
            for (HclLexer lexer = lexer(text.toString()); lexer.token != HclToken.END; lexer.advance()) {
                assertThat(lexer.start).isGreaterThanOrEqualTo(lexer.previousEnd);
                assertThat(lexer.end).isGreaterThan(lexer.start).isLessThanOrEqualTo(lexer.text.length());
            }
        }
    }

    private static HclLexer lexer(String text) {
        SourceText source = SourceText.of("test", text);
        var lexer = new HclLexer(source, new ParseState(source, new Diagnostics()));
        lexer.advance();
        return lexer;
    }
}
