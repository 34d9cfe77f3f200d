package dev.caravan.agent.linux;

import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Inherited variables are what a task on the host gets of the agent's environment: all but its settings and
 * credentials.
 */
final class InheritedVariables {
    private static final Pattern SETTING = Pattern.compile(
            "(CARAVAN|QUARKUS|KAFKA|MP_MESSAGING)_.*|NOMAD_(?!ADDR$).*|JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS");
    private static final Pattern SECRET = Pattern.compile(
            ".*(TOKEN|SECRET|PASSWORD|CREDENTIAL|JAAS).*|AWS_(ACCESS_KEY_ID|METADATA_URL)|CONSUL_HTTP_AUTH|(CONSUL|VAULT)_LICENSE.*",
            Pattern.CASE_INSENSITIVE);

    static final Map<String, String> VARIABLES = System.getenv().entrySet().stream()
            .filter(each ->
                    !isSecret(each.getKey()) && !SETTING.matcher(each.getKey()).matches())
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private InheritedVariables() {}

    static boolean isSecret(String name) {
        return SECRET.matcher(name).matches();
    }
}
