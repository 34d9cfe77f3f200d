@NullMarked
package dev.caravan.ledger.formats;

import org.jspecify.annotations.NullMarked;
