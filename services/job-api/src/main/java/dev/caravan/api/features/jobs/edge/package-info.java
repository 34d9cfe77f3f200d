@NullMarked
package dev.caravan.api.features.jobs.edge;

import org.jspecify.annotations.NullMarked;
