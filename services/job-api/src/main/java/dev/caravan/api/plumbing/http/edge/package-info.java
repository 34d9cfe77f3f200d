@NullMarked
package dev.caravan.api.plumbing.http.edge;

import org.jspecify.annotations.NullMarked;
