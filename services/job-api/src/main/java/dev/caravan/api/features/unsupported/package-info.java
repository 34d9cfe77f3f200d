/** What Nomad's API has and Caravan's lacks. */
@NullMarked
package dev.caravan.api.features.unsupported;

import org.jspecify.annotations.NullMarked;
