/** The annotations that declare an operation, and the table of all that are declared. */
@NullMarked
package dev.caravan.api.plumbing.operations;

import org.jspecify.annotations.NullMarked;
