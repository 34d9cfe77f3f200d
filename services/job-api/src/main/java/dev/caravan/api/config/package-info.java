/** What job-api's settings must satisfy together. */
@NullMarked
package dev.caravan.api.config;

import org.jspecify.annotations.NullMarked;
