/** The routes under {@code /v1/acl}. */
@NullMarked
package dev.caravan.api.features.acl.edge;

import org.jspecify.annotations.NullMarked;
