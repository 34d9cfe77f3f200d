/** Access rules say what an operation needs of its caller, and what its lists may show. */
@NullMarked
package dev.caravan.api.plumbing.acl.rules;

import org.jspecify.annotations.NullMarked;
