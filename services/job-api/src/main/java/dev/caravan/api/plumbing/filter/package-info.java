@NullMarked
package dev.caravan.api.plumbing.filter;

import org.jspecify.annotations.NullMarked;
