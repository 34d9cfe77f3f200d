/** These classes share job-api's memory and threads fairly among its callers. */
@NullMarked
package dev.caravan.api.plumbing.limits;

import org.jspecify.annotations.NullMarked;
