/** This package holds {@code caravan acl}. */
@NullMarked
package dev.caravan.cli.acl;

import org.jspecify.annotations.NullMarked;
