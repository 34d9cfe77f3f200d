/** This package writes the audit trail to PostgreSQL. */
@NullMarked
package dev.caravan.api.plumbing.audit.edge;

import org.jspecify.annotations.NullMarked;
