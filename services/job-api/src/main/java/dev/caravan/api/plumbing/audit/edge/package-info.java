/** Writing the audit trail to PostgreSQL, and serving it. */
@NullMarked
package dev.caravan.api.plumbing.audit.edge;

import org.jspecify.annotations.NullMarked;
