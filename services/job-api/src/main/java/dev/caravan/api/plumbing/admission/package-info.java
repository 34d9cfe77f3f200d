/** The checks that a request passes before its operation sees it. */
@NullMarked
package dev.caravan.api.plumbing.admission;

import org.jspecify.annotations.NullMarked;
