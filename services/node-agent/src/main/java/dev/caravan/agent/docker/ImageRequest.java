package dev.caravan.agent.docker;

import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.driver.TaskConfig;
import dev.caravan.hcl.go.GoDuration;
import java.time.Duration;

/**
 * An image request names the image that a task needs, and says how it is to be had.
 *
 * @param archive a file in the task's {@code local} folder to load it from; empty to pull it
 * @param softFail whether to go on without credentials if they cannot be found or are refused
 */
record ImageRequest(
        ImageName image,
        String archive,
        RegistryCredentials credentials,
        boolean softFail,
        boolean force,
        Duration timeout) {

    static ImageRequest of(TaskConfig config, DockerSettings settings) throws StartFailure {
        RegistryCredentials credentials = RegistryCredentials.NONE;
        for (TaskConfig block : config.blocks("auth")) {
            credentials = new RegistryCredentials(
                    block.text("username"),
                    block.text("password"),
                    "",
                    block.text("email"),
                    block.text("server_address"));
        }
        return new ImageRequest(
                ImageName.of(config),
                config.text("load"),
                credentials,
                config.flag("auth_soft_fail"),
                config.flag("force_pull"),
                config.text("image_pull_timeout").isEmpty() ? settings.pullTimeout() : timeout(config));
    }

    /** The image that holds networks is public more often than not, so a helper's failure does not stop it. */
    static ImageRequest infra(DockerSettings settings) {
        return new ImageRequest(
                new ImageName(settings.infraImage()),
                "",
                RegistryCredentials.NONE,
                true,
                false,
                settings.pullTimeout());
    }

    private static Duration timeout(TaskConfig config) throws StartFailure {
        return GoDuration.parse(config.text("image_pull_timeout"))
                .filter(Duration::isPositive)
                .orElseThrow(() -> config.invalid("image_pull_timeout", "must be a duration such as 90s or 1h30m"));
    }
}
