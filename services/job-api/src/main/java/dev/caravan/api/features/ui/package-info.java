/** What the web UI shows: lists that are searched, counted and paged here, so that a large cluster sends a browser little. */
@NullMarked
package dev.caravan.api.features.ui;

import org.jspecify.annotations.NullMarked;
