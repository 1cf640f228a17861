package io.refcache.api.ui;

import io.refcache.api.http.PageFiles;
import io.refcache.settings.UiSettings;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Serves the catalog browser. Its files hold nothing of the catalog, so they need no token. */
final class UiFiles implements Handler<RoutingContext> {
  private static final Pattern FILE = Pattern.compile("/ui/([a-z]+\\.(?:js|css))");
  private static final Set<String> OF_THE_STATUS_PAGE = Set.of("theme.css", "format.js");

  private final UiSettings settings;
  private final List<String> origins;
  private final PageFiles files;
  private final boolean hasSignIn;

  UiFiles(UiSettings settings, boolean hasSignIn) {
    this.hasSignIn = hasSignIn;
    this.settings = settings;
    this.origins =
        settings.issuer() == null
            ? List.of()
            : Stream.of(settings.issuer(), settings.tokenOrigin())
                .filter(Objects::nonNull)
                .map(url -> url.replaceFirst("(://[^/]*)/.*", "$1"))
                .toList();
    this.files = new PageFiles(origins);
  }

  @Override
  public void handle(RoutingContext routing) {
    String path = String.valueOf(routing.request().path());
    HttpMethod method = routing.request().method();
    if ((path.length() > 1 && !path.startsWith("/ui"))
        || !(method.equals(HttpMethod.GET) || method.equals(HttpMethod.HEAD))) {
      routing.next();
      return;
    }
    // All URLs are relative, so any prefix will do.
    switch (path) {
      case "/", "/ui" -> PageFiles.redirect(routing, "ui/");
      case "/ui/" -> files.sendResource(routing, "/ui/index.html");
      case "/ui/settings.json" ->
          files.send(
              routing, path, JsonObject.of("signIn", hasSignIn ? signIn() : null).toBuffer());
      case "/ui/preact.js" -> files.sendResource(routing, "/ui/htm/preact/standalone.module.js");
      default -> {
        Matcher file = FILE.matcher(path);
        if (file.matches()) {
          files.sendResource(
              routing,
              (OF_THE_STATUS_PAGE.contains(file.group(1)) ? "/status/" : "/ui/") + file.group(1));
        } else {
          routing.next();
        }
      }
    }
  }

  /** Empty with keys alone. */
  private JsonObject signIn() {
    return settings.issuer() == null
        ? JsonObject.of()
        : JsonObject.of(
            "issuer",
            settings.issuer(),
            "clientId",
            settings.clientId(),
            "scope",
            settings.scope(),
            "origins",
            origins,
            "parameters",
            settings.signInParameters());
  }
}
