/** The record of who asked for each change. */
@NullMarked
package dev.caravan.api.plumbing.audit;

import org.jspecify.annotations.NullMarked;
