@NullMarked
package dev.caravan.api.features.search;

import org.jspecify.annotations.NullMarked;
