@NullMarked
package dev.caravan.api.features.evaluations;

import org.jspecify.annotations.NullMarked;
