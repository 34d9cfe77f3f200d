@NullMarked
package dev.caravan.jobspec.periodic;

import org.jspecify.annotations.NullMarked;
