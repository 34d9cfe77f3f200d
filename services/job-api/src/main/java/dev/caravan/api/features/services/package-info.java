@NullMarked
package dev.caravan.api.features.services;

import org.jspecify.annotations.NullMarked;
