@NullMarked
package dev.caravan.api.features.children;

import org.jspecify.annotations.NullMarked;
