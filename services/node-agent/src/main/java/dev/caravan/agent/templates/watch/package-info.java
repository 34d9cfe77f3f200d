/** This package keeps the answers to templates' queries current. */
@NullMarked
package dev.caravan.agent.templates.watch;

import org.jspecify.annotations.NullMarked;
