package dev.caravan.model.job.declare;

import dev.caravan.model.format.Default;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * This annotation makes API JSON show the member as null, not zero, while it is unset. So it does any member with a
 * {@link Default}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Tristate {}
