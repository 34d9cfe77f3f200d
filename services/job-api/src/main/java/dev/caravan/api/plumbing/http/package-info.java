@NullMarked
package dev.caravan.api.plumbing.http;

import org.jspecify.annotations.NullMarked;
