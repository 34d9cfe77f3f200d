/** This package holds an allocation's progress and the rules for what comes next. Nothing here waits or does I/O. */
@NullMarked
package dev.caravan.agent.alloc.rules;

import org.jspecify.annotations.NullMarked;
