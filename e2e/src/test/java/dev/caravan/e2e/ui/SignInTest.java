package dev.caravan.e2e.ui;

import static dev.caravan.e2e.lab.GuardedApi.MANAGEMENT;
import static dev.caravan.e2e.lab.Lab.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.e2e.lab.GuardedApi;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.SharedCluster;
import dev.caravan.e2e.lab.TestJob;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.openqa.selenium.Keys;

@ExtendWith({SharedCluster.class, SharedBrowser.class})
class SignInTest {
    @Test
    void aTokenOpensWhatItsPolicyAllowsAndNoMore(Lab lab, Browser browser) throws Exception {
        var guarded = GuardedApi.start(lab);
        URI server = guarded.base();
        TestJob job = lab.run(lab.job("guarded"));
        String rules =
                "namespace \"default\" { capabilities = [\"list-jobs\", \"read-job\", \"alloc-exec\", \"alloc-node-exec\"] }";
        guarded.post("acl/policy/ui-reader", MANAGEMENT, Map.of("Name", "ui-reader", "Rules", rules));
        String secret = guarded.post(
                        "acl/token",
                        MANAGEMENT,
                        Map.of("Name", "reader", "Type", "client", "Policies", List.of("ui-reader")))
                .path("SecretID")
                .asText();

        browser.open(server, "/ui/jobs/" + job.id() + "@default");
        browser.click("main", "Sign in");
        browser.fill("[name=token]", UUID.randomUUID().toString());
        browser.type(Keys.ENTER);
        browser.sees("[role=alert]", "does not know this token");
        browser.fill("[name=token]", secret);
        browser.type(Keys.ENTER);
        browser.sees(".verdict", "All is well");

        browser.click("main", "Stop");
        browser.click("dialog", "Stop");
        browser.sees("dialog", "Permission denied");
        browser.click("dialog", "Cancel");
        browser.click("main", job.id() + ".main[0]");
        browser.click(".tabs", "Terminal");
        browser.click("main", "Connect");
        browser.sees("main", "Connected");
        browser.type("exit 5", Keys.ENTER);
        browser.sees("main", "ended with status 5");
        browser.click("#shell", "Nodes");
        browser.sees("main", "Your token does not allow this");

        browser.click("#shell", "reader");
        browser.click("main", "Sign out");
        browser.click("#shell", "Jobs");
        browser.sees("main", "Sign in to see this");
        String once = guarded.post("acl/token/onetime", secret, Map.of())
                .at("/OneTimeToken/OneTimeSecretID")
                .asText();
        browser.open(server, "/?ott=" + once);
        browser.sees("table", job.id());
        assertThat(browser.address()).doesNotContain(once);
    }

    @Test
    void nothingThatOneTokenReadIsShownToTheNext(Lab lab, Browser browser) throws Exception {
        var guarded = GuardedApi.start(lab);
        URI server = guarded.base();
        TestJob job = lab.run(lab.job("private"));
        guarded.post(
                "acl/policy/ui-nodes", MANAGEMENT, Map.of("Name", "ui-nodes", "Rules", "node { policy = \"read\" }"));
        JsonNode narrow = guarded.post(
                "acl/token", MANAGEMENT, Map.of("Name", "narrow", "Type", "client", "Policies", List.of("ui-nodes")));

        signIn(browser, server, MANAGEMENT);
        browser.open(server, "/ui/events");
        browser.sees("table", job.id());
        browser.inAnotherTab(
                () -> signIn(browser, server, narrow.path("SecretID").asText()));
        browser.sees("#shell", "narrow");
        browser.sees("main", "What changed in the cluster");
        assertThat(browser.text("body")).doesNotContain(job.id());

        signIn(browser, server, MANAGEMENT);
        browser.click("#shell", "Jobs");
        browser.click("main", "Run a job");
        browser.fill("textarea", "an unsent secret");
        browser.script("document.querySelector('#shell [href*=settings]').click()");
        browser.click("main", "Sign out");
        browser.sees("#shell", "Sign in");
        browser.script("history.back()");
        eventually(() -> assertThat(
                        browser.text("textarea") + browser.script("return document.querySelector('textarea')?.value"))
                .contains("example")
                .doesNotContain("unsent secret"));
        assertThat(browser.script("return JSON.stringify([localStorage, sessionStorage])"))
                .asString()
                .doesNotContain(MANAGEMENT);
    }

    private static void signIn(Browser browser, URI server, String secret) {
        browser.open(server, "/ui/settings/tokens?next=/ui/clients");
        browser.fill("[name=token]", secret);
        browser.type(Keys.ENTER);
        browser.sees("main", "node-1");
    }
}
