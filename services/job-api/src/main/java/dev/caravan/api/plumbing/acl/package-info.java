/** Access control: who is asking, what their policies allow, and what each route needs. */
@NullMarked
package dev.caravan.api.plumbing.acl;

import org.jspecify.annotations.NullMarked;
