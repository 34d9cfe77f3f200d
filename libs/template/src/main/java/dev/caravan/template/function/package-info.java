/** This package holds the functions and methods that a template may call, one file for each family. */
@NullMarked
package dev.caravan.template.function;

import org.jspecify.annotations.NullMarked;
