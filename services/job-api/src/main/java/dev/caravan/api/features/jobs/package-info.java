@NullMarked
package dev.caravan.api.features.jobs;

import org.jspecify.annotations.NullMarked;
