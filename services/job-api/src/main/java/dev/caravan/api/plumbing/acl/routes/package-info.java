/** What each route needs of its caller, and what its lists may show. */
@NullMarked
package dev.caravan.api.plumbing.acl.routes;

import org.jspecify.annotations.NullMarked;
