/**
 * This library implements Go's template language, with the functions that job files use. It does no I/O and reads no
 * clock.
 *
 * <p>{@link dev.caravan.template.GoTemplate#parse Parse} a template once, and render it from a {@link
 * dev.caravan.template.query.RenderInputs}. The {@link dev.caravan.template.RenderResult} names the queries that it
 * asked. Fetch those that have no answer and render again, since one answer can lead to further queries.
 */
@NullMarked
package dev.caravan.template;

import org.jspecify.annotations.NullMarked;
