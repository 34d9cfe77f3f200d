/** This package reads and writes JSON, YAML and TOML as Go's libraries do. */
@NullMarked
package dev.caravan.template.encoding;

import org.jspecify.annotations.NullMarked;
