package dev.caravan.e2e.lab;

import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** The other user is {@code nobody}, who calls a cluster that somebody else runs. */
public final class OtherUser {
    private OtherUser() {}

    /** It takes root to be another user. */
    public static boolean isAvailable() {
        return Lab.MUST_RUN_ALL || System.getProperty("user.name").equals("root");
    }

    /** Gives the reply's body, and then its status. */
    public static String request(String method, String url, String token) throws IOException {
        Process curl = new ProcessBuilder(
                        Programs.required("setpriv").toString(),
                        "--reuid=65534",
                        "--regid=65534",
                        "--clear-groups",
                        Programs.required("curl").toString(),
                        "-qsS",
                        "--noproxy",
                        "*",
                        "-w%{http_code}",
                        "-X" + method,
                        "-HX-Nomad-Token: " + token,
                        url)
                .redirectErrorStream(true)
                .start();
        return new String(curl.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
}
