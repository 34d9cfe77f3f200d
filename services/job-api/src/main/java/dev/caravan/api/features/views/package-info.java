@NullMarked
package dev.caravan.api.features.views;

import org.jspecify.annotations.NullMarked;
