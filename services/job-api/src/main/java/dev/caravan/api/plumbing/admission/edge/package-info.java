@NullMarked
package dev.caravan.api.plumbing.admission.edge;

import org.jspecify.annotations.NullMarked;
