package io.refcache.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Headless Chromium, driven through ChromeDriver. It can reach nothing but 127.0.0.1, which any
 * name in .example leads to.
 */
public final class Browser implements AutoCloseable {
  /** WebDriver's code for the Enter key. */
  public static final char ENTER = 0xE007;

  public static final char TAB = 0xE004;

  private final Process driver;
  private final TestClient session;

  public Browser() {
    Path chromium = Programs.require("chromium");
    int port = Ports.free();
    Path folder = Reaper.temporaryFolder("browser");
    driver =
        Reaper.start(
            new ProcessBuilder(Programs.require("chromedriver").toString(), "--port=" + port)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("driver.log").toFile()));
    String url = "http://127.0.0.1:" + port;
    var client = new TestClient(url);
    await()
        .ignoreException(UncheckedIOException.class)
        .untilAsserted(() -> client.get("/status").ok());
    var capabilities =
        Map.of(
            "goog:chromeOptions", Map.of("binary", chromium.toString(), "args", arguments(folder)),
            "goog:loggingPrefs", Map.of("browser", "ALL"));
    Reply created =
        client.post("/session", Map.of("capabilities", Map.of("alwaysMatch", capabilities)));
    session = new TestClient(url + "/session/" + created.ok().text("/value/sessionId"));
  }

  private static List<String> arguments(Path folder) {
    var arguments =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-component-update",
                "--disable-background-networking",
                "--no-proxy-server",
                "--host-resolver-rules=MAP *.example 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1280,1000",
                "--user-data-dir=" + folder.resolve("profile")));
    if (System.getProperty("user.name").equals("root")) {
      arguments.add("--no-sandbox");
    }
    return arguments;
  }

  /** Loads a page, and forgets the errors of the one before. */
  public void open(String url) {
    session.post("/url", Map.of("url", "about:blank")).ok();
    errors();
    session.post("/url", Map.of("url", url)).ok();
  }

  /** Runs the body of a function in the page. */
  public JsonNode run(String script, Object... arguments) {
    return session
        .post("/execute/sync", Map.of("script", script, "args", arguments))
        .ok()
        .json()
        .get("value");
  }

  /** The text of each visible element that a CSS selector matches, with single spaces. */
  public List<String> texts(String selector) {
    return run(
            "return [...document.querySelectorAll(arguments[0])]"
                + ".filter(e => e.checkVisibility()).map(e => e.innerText)",
            selector)
        .valueStream()
        .map(text -> text.asText().replaceAll("\\s+", " ").strip())
        .toList();
  }

  /** The same as one text. */
  public String text(String selector) {
    return String.join(" ", texts(selector));
  }

  /** Acts as a phone with a screen that many CSS pixels wide, while {@code steps} run. */
  public void asPhone(int width, Runnable steps) {
    devTools(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", true));
    try {
      steps.run();
    } finally {
      devTools("Emulation.clearDeviceMetricsOverride", Map.of());
    }
  }

  private void devTools(String command, Map<String, Object> parameters) {
    session.post("/goog/cdp/execute", Map.of("cmd", command, "params", parameters)).ok();
  }

  /** Types into a field, and presses Enter. */
  public void enter(String selector, String text) {
    type(selector, text + ENTER);
  }

  public void type(String selector, String text) {
    act("css selector", selector, "/value", Map.of("text", text));
  }

  /** Clicks the link, button or option with this text, in the open dialog if there is one. */
  public void click(String text) {

    act(
        "xpath",
        "//*[ancestor::dialog or not(//dialog)][self::a or self::button or self::label or self::option[not(@value = '')]][normalize-space() = '"
            + text
            + "' and not(@disabled)]",
        "/click",
        Map.of());
  }

  /** Sends keys to whatever has the focus. */
  public void press(String keys) {
    var actions =
        keys.chars()
            .mapToObj(Character::toString)
            .flatMap(
                key ->
                    Stream.of("keyDown", "keyUp").map(type -> Map.of("type", type, "value", key)))
            .toList();
    session
        .post(
            "/actions",
            Map.of("actions", List.of(Map.of("type", "key", "id", "keyboard", "actions", actions))))
        .ok();
  }

  public void inDarkMode(Runnable steps) {
    devTools(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));
    try {
      steps.run();
    } finally {
      devTools("Emulation.setEmulatedMedia", Map.of("features", List.of()));
    }
  }

  /** Waits until the visible text of what a selector matches has all the fragments. */
  public void expect(String selector, String... fragments) {
    eventually(() -> assertThat(text(selector)).contains(fragments));
  }

  /** Waits for the element. */
  private void act(String using, String selector, String action, Map<String, String> body) {
    eventually(
        () -> {
          Reply found = session.post("/element", Map.of("using", using, "value", selector));
          session
              .post(
                  "/element/" + found.ok().json().get("value").elements().next().asText() + action,
                  body)
              .ok();
        });
  }

  /** What the console has shown since the last call: exceptions, refused and failed loads. */
  public List<String> errors() {
    return session
        .post("/se/log", Map.of("type", "browser"))
        .ok()
        .json()
        .findValuesAsText("message");
  }

  /** The visible part of the page, as PNG. */
  public byte[] screenshot() {
    return Base64.getDecoder().decode(session.get("/screenshot").ok().text("/value"));
  }

  /** Leaves a screenshot in {@code target/browser}. */
  public void shoot(String name) {
    try {
      Files.write(
          Files.createDirectories(Path.of("target/browser")).resolve(name + ".png"), screenshot());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Repeats {@code assertion} until it holds. */
  public void eventually(Runnable assertion) {
    await()
        .atMost(Duration.ofSeconds(30))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .untilAsserted(assertion::run);
  }

  @Override
  public void close() {
    try {
      session.send("DELETE", "", null);
    } finally {
      driver.descendants().forEach(ProcessHandle::destroyForcibly);
      driver.destroyForcibly();
    }
  }
}
