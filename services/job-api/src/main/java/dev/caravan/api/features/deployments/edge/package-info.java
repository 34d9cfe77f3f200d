@NullMarked
package dev.caravan.api.features.deployments.edge;

import org.jspecify.annotations.NullMarked;
