package dev.caravan.model.format;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * This annotation gives the value of a member that a job file leaves unset, or that stored JSON lacks. It is spelt as in
 * a job file, with durations in hours, minutes and seconds. A default that depends on other members is not declared.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Default {
    String value();
}
