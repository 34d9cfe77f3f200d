/**
 * This package reads the HCL language: native syntax, JSON syntax and the habits of HCL1, behind one schema-driven
 * {@link HclBody}.
 *
 * <pre>{@code
 * var problems = new Diagnostics();
 * var inputs = HclInputs.NONE.withFlags(Map.of("copies", "3")).withKeptRoots(root -> true);
 * HclBody root = HclReader.read(SourceText.of("web.hcl", text), inputs, problems);
 *
 * BodyContent content = root.content(BodySchema.builder().attribute("region").block("server", "name").build());
 * Optional<String> region = content.attribute("region").flatMap(a -> a.as(Value::asString));
 * for (Block server : content.blocks("server")) {
 *     server.body().content(SERVER); // or attributes(), or freeForm()
 * }
 * problems.error(span, "a mistake of your own");
 * problems.throwIfErrors();
 * }</pre>
 *
 * <p>{@link HclReader#read} consumes the {@code variable}, {@code variables} and {@code locals} blocks. {@link
 * HclBody#content} expands {@code dynamic} blocks and reports unknown names. Attributes are evaluated when asked for.
 *
 * <p>Mistakes are gathered in the caller's {@code Diagnostics} and reading goes on, so that all are reported at once.
 * The only exception thrown is {@code HclException}, whose message is the finished report. Any call may throw it: after
 * syntax errors, past a limit, or once there are too many errors. A body belongs to one thread.
 *
 * <p>Callers need this package, {@code diagnostic} and {@code value}. {@code go} is shared with the template language,
 * and the others are the implementation.
 */
@NullMarked
package dev.caravan.hcl;

import org.jspecify.annotations.NullMarked;
