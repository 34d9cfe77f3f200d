package dev.caravan.model.keys;

/**
 * A sealed value holds bytes encrypted with a key from job-api's key file.
 *
 * @param keyId which key; it is derived from the key and tells nothing about it
 * @param box the nonce and the ciphertext, in Base64
 */
public record Sealed(String keyId, String box) {}
