package dev.caravan.model.variable;

/** A variable key is a variable's identity. A namespace's name holds no slash, so the text is unique too. */
public record VariableKey(String namespace, String path) {
    @Override
    public String toString() {
        return namespace + "/" + path;
    }
}
