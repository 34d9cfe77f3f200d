/** This package breaks every part of a busy cluster in turn, then checks the promises from outside. */
@NullMarked
package dev.caravan.chaos;

import org.jspecify.annotations.NullMarked;
