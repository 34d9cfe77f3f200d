@NullMarked
package dev.caravan.api.features.actions;

import org.jspecify.annotations.NullMarked;
