package dev.caravan.agent.linux;

import dev.caravan.agent.Needs;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.driver.DriverContract;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A test of one of the drivers that run processes. */
abstract class ProcessContract extends DriverContract {
    LinuxPlatform linux;
    private final String name;

    ProcessContract(String name) {
        this.name = name;
    }

    @BeforeEach
    void start() throws IOException {
        linux = new LinuxPlatform(data.resolve("run"), ProcessConfigs.defaults(true));
        Needs.driver(driver());
    }

    void restartWith(ProcessSettings settings) throws IOException {
        linux.close();
        linux = new LinuxPlatform(data.resolve("run-again"), settings);
    }

    @AfterEach
    void stop() throws Exception {
        for (var owner : driver().owners()) {
            driver().discard(owner);
        }
        linux.close();
    }

    @Override
    protected Driver driver() {
        return driver(name);
    }

    Driver driver(String wanted) {
        return linux.drivers().stream()
                .filter(it -> it.type().name().equals(wanted))
                .findFirst()
                .orElseThrow();
    }

    @Override
    protected void needsLimits() {
        Needs.driver(driver("exec"));
    }
}
