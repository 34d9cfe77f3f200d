/** The OpenAPI document of the API. */
@NullMarked
package dev.caravan.api.features.openapi;

import org.jspecify.annotations.NullMarked;
