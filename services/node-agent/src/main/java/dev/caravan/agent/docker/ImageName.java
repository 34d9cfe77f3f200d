package dev.caravan.agent.docker;

import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.driver.TaskConfig;

/** An image name is an image as a job writes it. */
record ImageName(String written) {
    static final String HUB = "docker.io";

    static ImageName of(TaskConfig config) throws StartFailure {
        String image = config.required("image").replaceFirst("^https://", "");
        // It becomes part of a URL's path.
        if (!image.matches("[\\w\\[][\\w.:/@\\[\\]-]*") || image.contains("..")) {
            throw config.invalid("image", "is not the name of an image: \"" + image + "\"");
        }
        return new ImageName(image);
    }

    /** Without a tag, Docker would pull every tag of the repository. */
    String reference() {
        return written.substring(written.lastIndexOf('/') + 1).matches(".*[:@].*") ? written : written + ":latest";
    }

    boolean isLatest() {
        return reference().endsWith(":latest");
    }

    /** By Docker's rule, the first part is a host only if it looks like one. */
    String registry() {
        String first = written.substring(0, Math.max(0, written.indexOf('/')));
        return first.matches("localhost|.*[.:].*") ? hostOf(first) : HUB;
    }

    /** The host in a registry's address. Docker Hub goes by three. */
    static String hostOf(String address) {
        String host = address.replaceFirst("^https?://", "").replaceFirst("/.*", "");
        return host.equals("index.docker.io") || host.equals("registry-1.docker.io") ? HUB : host;
    }

    @Override
    public String toString() {
        return written;
    }
}
