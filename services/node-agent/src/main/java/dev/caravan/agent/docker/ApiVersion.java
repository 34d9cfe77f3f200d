package dev.caravan.agent.docker;

import java.io.IOException;

/** An API version is one of Docker's, such as 1.41 for engine 20.10. */
record ApiVersion(int minor) {
    /** That of engine 27. Engine 29 refuses anything before 1.44, so no one version serves all. */
    static final ApiVersion PREFERRED = new ApiVersion(47);

    static ApiVersion parse(String text) throws IOException {
        if (!text.matches("1\\.\\d{1,4}")) {
            throw new IOException("the engine names no API version");
        }
        return new ApiVersion(Integer.parseInt(text.substring(2)));
    }

    /** The nearest to the preferred one among those that an engine speaks. */
    static ApiVersion between(ApiVersion oldest, ApiVersion newest) {
        return new ApiVersion(Math.min(newest.minor, Math.max(oldest.minor, PREFERRED.minor)));
    }

    /** From 1.44 a MAC address belongs to the endpoint, and from 1.52 the container cannot have one. */
    boolean hasMacAddressOnEndpoint() {
        return minor >= 44;
    }

    @Override
    public String toString() {
        return "1." + minor;
    }
}
