/** This package turns a template's text into its syntax tree. */
@NullMarked
package dev.caravan.template.syntax;

import org.jspecify.annotations.NullMarked;
