package dev.caravan.model.json;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.util.Locale;
import java.util.Set;

/**
 * This naming strategy spells Java names as Nomad's JSON does: {@code jobId} is {@code JobID}, {@code memoryMb} is
 * {@code MemoryMB}.
 */
public final class NomadNames extends PropertyNamingStrategies.NamingBase {
    private static final long serialVersionUID = 1;
    private static final Set<String> ACRONYMS = Set.of(
            "Ca", "Cni", "Cpu", "Csi", "Dns", "Grpc", "Http", "Id", "Ip", "Mb", "Sds", "Sni", "Tcp", "Tg", "Tls", "Ttl",
            "Ui", "Url");

    @Override
    public String translate(String javaName) {
        return of(javaName);
    }

    public static String of(String javaName) {
        var name = new StringBuilder();
        for (String part : javaName.split("(?=[A-Z])", -1)) {
            String word = Character.toUpperCase(part.charAt(0)) + part.substring(1);
            name.append(ACRONYMS.contains(word) ? word.toUpperCase(Locale.ROOT) : word);
        }
        return name.toString();
    }
}
