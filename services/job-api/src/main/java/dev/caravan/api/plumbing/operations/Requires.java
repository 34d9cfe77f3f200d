package dev.caravan.api.plumbing.operations;

import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.acl.rules.Permission;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** This annotation gives an operation its access rule. job-api does not start if an operation lacks it. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Requires {
    Permission value();

    /** The caller needs one of these capabilities. Only the permissions that say so take any. */
    Capability[] anyOf() default {};

    AccessRule.Trait[] traits() default {};
}
