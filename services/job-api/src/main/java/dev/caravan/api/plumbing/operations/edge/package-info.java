@NullMarked
package dev.caravan.api.plumbing.operations.edge;

import org.jspecify.annotations.NullMarked;
