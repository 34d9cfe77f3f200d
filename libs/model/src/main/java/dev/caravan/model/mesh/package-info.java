@NullMarked
package dev.caravan.model.mesh;

import org.jspecify.annotations.NullMarked;
