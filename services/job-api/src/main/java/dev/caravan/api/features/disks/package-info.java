@NullMarked
package dev.caravan.api.features.disks;

import org.jspecify.annotations.NullMarked;
