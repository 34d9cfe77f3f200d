package dev.caravan.api.features.keys;

import dev.caravan.model.format.Format;
import dev.caravan.model.json.Json;
import dev.caravan.model.keys.Sealed;
import dev.caravan.model.variable.Variable;
import dev.caravan.model.variable.VariableKey;
import java.util.Map;
import java.util.TreeMap;

/** This class encrypts and decrypts a variable's items, names and values together. */
public final class VariableCipher {
    @Format("variable-items")
    record Plain(Map<String, String> items) {}

    private VariableCipher() {}

    public static Sealed seal(Keyring keyring, VariableKey key, Map<String, String> items) {
        return keyring.seal(Json.bytes(new Plain(items)), subject(key));
    }

    public static Map<String, String> open(Keyring keyring, Variable variable) {
        byte[] plain = keyring.open(variable.items(), subject(variable.key()));
        return new TreeMap<>(Json.read(plain, Plain.class).items());
    }

    public static Sealed reseal(Keyring keyring, Variable variable) {
        return keyring.reseal(variable.items(), subject(variable.key()));
    }

    private static String subject(VariableKey key) {
        return "variable " + key;
    }
}
