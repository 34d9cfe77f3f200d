package dev.caravan.hcl.value;

/** {@link HclType} inherits these constants, for the reason given at {@link ValueConstants}. */
interface TypeConstants {
    HclType STRING = HclType.Simple.STRING;
    HclType NUMBER = HclType.Simple.NUMBER;
    HclType BOOL = HclType.Simple.BOOL;
    HclType ANY = HclType.Simple.ANY;
}
