package dev.caravan.hcl.value;

/**
 * {@link Value} inherits these constants. Were they declared there, its initialization and that of its records would
 * each wait for the other, and two threads could deadlock. An interface without default methods is not initialized with
 * its classes.
 */
interface ValueConstants {
    Value NULL = new Value.Null();
    Value TRUE = new Value.Bool(true);
    Value FALSE = new Value.Bool(false);
}
