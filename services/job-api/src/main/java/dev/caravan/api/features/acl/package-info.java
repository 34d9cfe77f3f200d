@NullMarked
package dev.caravan.api.features.acl;

import org.jspecify.annotations.NullMarked;
