package dev.caravan.model.keys;

/**
 * A signing key is a key pair for workload identities. The newest one signs; all of them verify.
 *
 * @param publicKey X.509, in Base64
 * @param createTime nanoseconds since 1970
 */
public record SigningKey(String id, String publicKey, Sealed privateKey, long createIndex, long createTime) {}
