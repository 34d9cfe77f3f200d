@NullMarked
package dev.caravan.ledger.names;

import org.jspecify.annotations.NullMarked;
