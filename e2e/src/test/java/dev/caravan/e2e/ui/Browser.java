package dev.caravan.e2e.ui;

import static dev.caravan.e2e.lab.Lab.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/** The installed Chromium, used as a person would. Every step waits until it can be taken. */
final class Browser implements AutoCloseable {
    private final ChromeDriverService service;
    private final RemoteWebDriver driver;

    Browser() {
        var options = new ChromeOptions()
                .setBinary(Programs.required("chromium", "chromium-browser", "google-chrome")
                        .toFile())
                .addArguments(
                        "--headless",
                        "--window-size=1280,900",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            // Chromium will not start as root otherwise.
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "SEVERE"));
        service = new ChromeDriverService.Builder()
                .usingDriverExecutable(Programs.required("chromedriver").toFile())
                .withTimeout(Lab.PATIENCE)
                .build();
        try {
            service.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // The class ChromeDriver would bring in Selenium Manager, which downloads browsers.
        driver = new RemoteWebDriver(service.getUrl(), options, false);
        driver.manage().timeouts().scriptTimeout(Lab.PATIENCE);
    }

    void open(URI server, String path) {
        driver.get(server.resolve(path).toString());
    }

    String address() {
        return Objects.requireNonNull(driver.getCurrentUrl());
    }

    /** What all the matching elements show now. */
    String text(String selector) {
        try {
            return String.valueOf(script(
                    "return [...document.querySelectorAll(arguments[0])].map(it => it.innerText).join('\\n')",
                    selector));
        } catch (WebDriverException loadingAnew) {
            throw new AssertionError(loadingAnew);
        }
    }

    void sees(String selector, String... texts) {
        eventually(() -> assertThat(text(selector))
                .as(() -> selector + " on a page that says: " + text("body"))
                .contains(texts));
    }

    /** A link or a button, by all of its label. */
    void click(String within, String label) {
        retrying(within + " :is(a, button):not(:disabled)", elements -> {
            List<WebElement> named =
                    elements.stream().filter(it -> it.getText().equals(label)).toList();
            assertThat(named).as("\"%s\" in %s", label, within).isNotEmpty();
            named.getFirst().click();
        });
    }

    /** Presses a button that asks first, and answers yes. */
    void confirm(String label) {
        click("main", label);
        click("dialog", label);
        eventually(() -> assertThat(text("dialog")).isEmpty());
    }

    /** Replaces a field's text all at once, as pasting does. */
    void fill(String selector, String text) {
        retrying(selector, elements -> {
            elements.getFirst().click();
            script(
                    "arguments[0].select(); document.execCommand('insertText', false, arguments[1])",
                    elements.getFirst(),
                    text);
        });
    }

    /** Types into whatever has the focus. */
    void type(CharSequence... keys) {
        driver.switchTo().activeElement().sendKeys(keys);
    }

    Object script(String body, Object... arguments) {
        return Objects.requireNonNullElse(driver.executeScript(body, arguments), "");
    }

    /** Script errors and breaches of the security policy since the last call. A refused request is neither. */
    List<String> faults() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("Failed to load resource"))
                .toList();
    }

    /** Takes some steps in a new tab, closes it, and comes back. */
    void inAnotherTab(Runnable steps) {
        String first = driver.getWindowHandle();
        driver.switchTo().newWindow(WindowType.TAB);
        try {
            steps.run();
        } finally {
            driver.close();
            driver.switchTo().window(first);
        }
    }

    void leave() {
        driver.get("about:blank");
    }

    @Override
    public void close() {
        try (service) {
            driver.quit();
        }
    }

    private void retrying(String selector, Consumer<List<WebElement>> step) {
        eventually(() -> {
            try {
                List<WebElement> elements =
                        driver.findElements(By.cssSelector("body:not(:has([aria-busy])) " + selector));
                assertThat(elements)
                        .as(() -> selector + " on a page that says: " + text("body"))
                        .isNotEmpty();
                step.accept(elements);
            } catch (WebDriverException replacedOrCovered) {
                throw new AssertionError(replacedOrCovered);
            }
        });
    }
}
