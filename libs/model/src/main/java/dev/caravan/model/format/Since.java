package dev.caravan.model.format;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * This annotation gives the format that added a member, an enum constant or a type. Whatever lacks it is of format 1.
 * Such a member is left out of JSON while it holds its default, so adding one changes nothing that is stored or digested.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.TYPE})
public @interface Since {
    int value();
}
