package dev.caravan.hcl;

import static dev.caravan.hcl.Reader.errors;
import static dev.caravan.hcl.Reader.read;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BodiesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "server \"a\" {\n count = 2\n env {\n K = \"v\"\n }\n}",
                "\uFEFF# é\r\nserver a {\r\n\tcount = \"2\" // two\r\n\tenv = { K = \"v\" }\r\n}\r\n",
                "server \"a\"\n{\n count = 2,\n env\n {\n \"K\" = \"v\"\n }\n}",
                "server \"a\" { count = 2 env { K = \"v\" } }",
                "server = { a = { count = 2, env = [{ K = \"v\" }] } }",
                "locals { s = { a = { count = 2, env = { K = \"v\" } } } }\nserver = local.s",
                "{\"//\": 1, \"server\": {\"a\": {\"count\": 2, \"env\": {\"K\": \"v\"}}}}",
                "[{\"server\": [{\"a\": [{\"count\": \"${1 + 1}\", \"env\": [{\"K\": \"v\"}], \"limits\": null}]}]}]",
                "{\"dynamic\": {\"server\": {\"for_each\": {\"a\": 2}, \"labels\": [\"${server.key}\"], \"content\":"
                        + " {\"count\": \"${server.value}\", \"env\": \"${{K = \\\"v\\\"}}\"}}}}"
            })
    void everyWayOfWritingGivesTheSameContent(String text) {
        assertThat(read(text)).containsExactly("server.a.count=2", "server.a.env.K='v'");
    }

    @Test
    void dynamicBlocksNestAndKeepTheirPlace() {
        assertThat(read("""
                server "first" { count = 0 }
                dynamic "server" {
                  for_each = { b = [5, 6] }
                  iterator = s
                  labels   = [s.key]
                  content {
                    dynamic "limits" {
                      for_each = s.value
                      content { name = "${s.key}${limits.key}${limits.value}" }
                    }
                  }
                }
                server "last" { count = 0 }
                """))
                .containsExactly(
                        "server.first.count=0",
                        "server.b.limits.name='b05'",
                        "server.b.limits.name='b16'",
                        "server.last.count=0");
    }

    @Test
    void aFreeFormBodyHasNomadsShape() {
        assertThat(read("config {\n a { x = 1 }\n a {}\n b \"l\" { y = 2 }\n c = { d = {} }\n e = null\n}"))
                .containsExactly("config={a: [{x: 1}, {}], b: [{l: [{y: 2}]}], c: [{d: {}}]}");
        assertThat(read("{\"config\": {\"c\": {\"d\": {}}, \"${k}\": 1}}"))
                .containsExactly("config={${k}: 1, c: {d: {}}}");
    }

    @Test
    void hcl1MayHaveDottedNamesAndBlocksInObjects() {
        assertThat(read("config {\n net.core = 1\n mounts = [{ a.b = 1 options { x = 2 } }]\n}"))
                .containsExactly("config={mounts: [{a.b: 1, options: [{x: 2}]}], net.core: 1}");
    }

    @Test
    void shellSyntaxIsTextOnlyInAFileThatCanBeHcl1() {
        String shell = "value = <<E\n${DAYS:-14} ${#all[@]} %{http_code}\nE\n";

        assertThat(read(shell)).containsExactly("value='${DAYS:-14} ${#all[@]} %{http_code}\n'");
        assertThat(errors("locals {}\n" + shell)).hasSize(3).first().asString().contains("3:1", "write $${");
        assertThat(errors("value = \"${var.a +}\"")).containsExactly("1:19 expected a value, but found \"}\"");
    }

    @Test
    void aHeredocKeepsItsLineEnds() {
        assertThat(read("value = <<-E\r\n  a\r\n\r\n   b\r\n  E\r\n")).containsExactly("value='a\r\n\r\n b\r\n'");
    }

    @Test
    void anUnknownRootIsAMistakeUnlessTheCallerKeepsIt() {
        HclInputs inputs = HclInputs.NONE.withKeptRoots("meta"::equals);

        assertThat(errors("name = meta.a\nvalue = other.a", inputs))
                .containsExactly("2:9 there is nothing named \"other\"");
    }
}
