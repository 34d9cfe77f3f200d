package dev.caravan.agent.artifacts;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An artifact source is an artifact's {@code source} and {@code options}, in the notation that Nomad documents.
 *
 * @param url without credentials, and without the options that are meant for the agent
 * @param subfolder what follows {@code //}; empty for all
 * @param credentials the value of an Authorization header, or empty
 */
record ArtifactSource(Protocol protocol, URI url, String subfolder, Map<String, String> options, String credentials) {
    enum Protocol {
        HTTP,
        GIT
    }

    private static final Pattern FORCED = Pattern.compile("([A-Za-z0-9]+)::(.+)", Pattern.DOTALL);
    private static final Pattern SCP = Pattern.compile("([\\w.-]+@[\\w.-]+):/?(.+)");
    private static final Pattern FORGE =
            Pattern.compile("((?:github\\.com|gitlab\\.com|bitbucket\\.org)/[^/]+/[^/]+)/*(.*)");
    private static final Pattern CLOUD = Pattern.compile("[^/]*\\.(amazonaws|googleapis)\\.com/.*");
    private static final Set<String> OF_HTTP = Set.of("archive", "checksum", "filename");
    private static final Set<String> OF_GIT = Set.of("ref", "depth", "sshkey");

    static ArtifactSource parse(String written, Map<String, String> options) throws ArtifactFailure {
        Matcher forced = FORCED.matcher(written.strip());
        String getter = forced.matches() ? forced.group(1) : "";
        String[] halves = (getter.isEmpty() ? written.strip() : forced.group(2))
                .replaceFirst("(?s)#.*", "")
                .split("\\?", 2);
        String address = halves[0];
        if (!address.contains("://") && Set.of("", "git").contains(getter)) {
            address = expandShorthand(address);
            getter = "git";
        }
        int cut = address.indexOf("//", address.indexOf("://") + 3);
        String subfolder = cut < 0 ? "" : address.substring(cut + 2).replaceAll("^/+|/+$", "");
        URI base = uri(cut < 0 ? address : address.substring(0, cut));
        Protocol protocol = protocol(
                getter, Objects.requireNonNullElse(base.getScheme(), "").toLowerCase(Locale.ROOT));
        if (base.getRawAuthority() == null || base.getRawAuthority().startsWith("-")) {
            throw ArtifactFailure.permanent("the source names no host");
        }
        if (List.of(subfolder.split("/", -1)).contains("..")) {
            throw ArtifactFailure.permanent("the part after // may not contain \"..\"");
        }
        var own = new HashMap<String, String>();
        String query = splitOptions(protocol, halves.length > 1 ? halves[1] : "", options, own);
        boolean web = base.getScheme().toLowerCase(Locale.ROOT).startsWith("http");
        String authority = base.getRawAuthority();
        int at = web ? authority.lastIndexOf('@') : -1;
        URI url = uri(base.getScheme() + "://" + authority.substring(at + 1) + base.getRawPath() + query);
        return new ArtifactSource(protocol, url, subfolder, own, at < 0 ? "" : basic(authority.substring(0, at)));
    }

    /** Returns the source for events, which must not show credentials or a signed query. */
    static String shown(String written) {
        return written.replaceFirst("(?s)\\?.*", "").replaceFirst("(?s)://.*@", "://");
    }

    Optional<String> option(String name) {
        return Optional.ofNullable(options.get(name)).filter(value -> !value.isEmpty());
    }

    /** Returns the last part of the URL's path. */
    String name() {
        String path = url.getPath().replaceFirst("/+$", "");
        return path.substring(path.lastIndexOf('/') + 1);
    }

    @Override
    public String toString() {
        return shown(url.toString());
    }

    private static String expandShorthand(String address) throws ArtifactFailure {
        Matcher scp = SCP.matcher(address);
        Matcher forge = FORGE.matcher(address);
        if (scp.matches()) {
            return "ssh://" + scp.group(1) + "/" + scp.group(2);
        }
        if (forge.matches()) {
            return "https://" + forge.group(1) + (forge.group(2).isEmpty() ? "" : "//" + forge.group(2));
        }
        throw unsupported(CLOUD.matcher(address).matches() ? address.contains("amazonaws") ? "s3" : "gcs" : "file");
    }

    private static Protocol protocol(String getter, String scheme) throws ArtifactFailure {
        String wanted = getter.isEmpty() ? scheme : getter;
        if (wanted.equals("git") && Set.of("http", "https", "ssh", "git").contains(scheme)) {
            return Protocol.GIT;
        }
        if (wanted.matches("https?") && scheme.matches("https?")) {
            return Protocol.HTTP;
        }
        throw unsupported(wanted.matches("git|https?") ? scheme : wanted);
    }

    /** Puts the agent's options in {@code own}. The rest are the server's query, whose spelling a signature may cover. */
    private static String splitOptions(
            Protocol protocol, String query, Map<String, String> options, Map<String, String> own)
            throws ArtifactFailure {
        var pairs = new ArrayList<>(List.of(query.split("&", -1)));
        new TreeMap<>(options).forEach((name, value) -> pairs.add(encode(name) + "=" + encode(value)));
        var passed = new ArrayList<String>();
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            if ((protocol == Protocol.GIT ? OF_GIT : OF_HTTP).contains(parts[0])) {
                own.put(parts[0], parts.length > 1 ? decode(parts[1]) : "");
            } else if (protocol == Protocol.GIT && !pair.isEmpty()) {
                throw ArtifactFailure.permanent(
                        "git takes the options ref, depth and sshkey, and not \"" + parts[0] + "\"");
            } else if (!pair.isEmpty()) {
                passed.add(pair);
            }
        }
        return passed.isEmpty() ? "" : "?" + String.join("&", passed);
    }

    private static String basic(String userInfo) throws ArtifactFailure {
        String plain = decode(userInfo.contains(":") ? userInfo : userInfo + ":");
        return "Basic " + Base64.getEncoder().encodeToString(plain.getBytes(StandardCharsets.UTF_8));
    }

    private static URI uri(String text) throws ArtifactFailure {
        try {
            return LenientUrls.parse(text);
        } catch (URISyntaxException e) {
            throw ArtifactFailure.permanent("the source is not a URL: " + e.getReason());
        }
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    /** A plus sign is left as it is, since keys are written in Base64. */
    private static String decode(String text) throws ArtifactFailure {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw ArtifactFailure.permanent("the source has a % that starts no escape");
        }
    }

    private static ArtifactFailure unsupported(String protocol) {
        return ArtifactFailure.permanent(
                "sources of the kind \"" + protocol + "\" are not supported: use http://, https:// or git::");
    }
}
