/**
 * This package runs a whole cluster on one Linux machine, each part a process. It serves {@code caravan dev}, the scripts in
 * {@code e2e} and the end-to-end tests. All that is known of a cluster lies in its folder, so one process can start a
 * part and another kill it.
 */
@NullMarked
package dev.caravan.cli.cluster;

import org.jspecify.annotations.NullMarked;
