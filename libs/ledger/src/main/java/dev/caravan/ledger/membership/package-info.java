@NullMarked
package dev.caravan.ledger.membership;

import org.jspecify.annotations.NullMarked;
