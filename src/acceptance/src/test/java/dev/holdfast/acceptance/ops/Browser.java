package dev.holdfast.acceptance.ops;

import static dev.holdfast.testkit.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.assertj.core.api.ListAssert;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, whose clock is three hours fast. Elements are named by CSS selectors. */
final class Browser implements AutoCloseable {
    private static final String WRONG_CLOCK = """
            const RealDate = Date;
            const wrongNow = () => RealDate.now() + 3 * 3600_000;
            Date = class extends RealDate {
              constructor(...given) { super(...(given.length ? given : [wrongNow()])); }
              static now() { return wrongNow(); }
            };""";

    private final ChromeDriver driver;

    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--hide-scrollbars",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            // Chromium does not start as root otherwise.
            options.addArguments("--no-sandbox");
        }
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(onPath("chromedriver"))
                .build();
        driver = new ChromeDriver(service, options);
        driver.executeCdpCommand("Page.addScriptToEvaluateOnNewDocument", Map.of("source", WRONG_CLOCK));
    }

    private static File onPath(String program) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(directory -> new File(directory, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(program + " is not on the PATH"));
    }

    /** Loads the page anew, even if only its fragment differs. */
    void open(String url) {
        driver.get("about:blank");
        driver.get(url);
    }

    String address() {
        return driver.getCurrentUrl();
    }

    void emulate(int width, int height, String colorScheme) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colorScheme))));
    }

    /** The text of the visible matches, read at one instant, since the page redraws itself. */
    List<String> texts(String selector) {
        List<?> texts = (List<?>) driver.executeScript("""
                return [...document.querySelectorAll(arguments[0])]
                    .filter((element) => element.checkVisibility()).map((element) => element.innerText)""", selector);
        return texts.stream().map(String::valueOf).toList();
    }

    void await(String selector, Consumer<ListAssert<String>> expectation) {
        eventually()
                .untilAsserted(
                        () -> expectation.accept(assertThat(texts(selector)).as(selector)));
    }

    void awaitText(String selector, String part) {
        await(selector, texts -> texts.anyMatch(text -> text.contains(part)));
    }

    void click(String selector) {
        eventually().ignoreExceptionsInstanceOf(WebDriverException.class).until(() -> {
            driver.findElement(By.cssSelector(selector)).click();
            return true;
        });
    }

    /** Types wherever the focus is. */
    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    Object evaluate(String expression) {
        return driver.executeScript("return " + expression);
    }

    /** What went wrong in the page since the last call, besides calls that the service refused. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.matches("\\S+/v1/\\S+ - Failed to load resource.*"))
                .toList();
    }

    void screenshot(Path file) throws IOException {
        Files.createDirectories(file.getParent());
        Files.write(file, driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
