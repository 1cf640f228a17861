package io.refcache.server.admin;

import io.quarkus.vertx.http.ManagementInterface;
import io.refcache.api.http.PageFiles;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;

/** Serves the files of the status page. All of its URLs are relative, so any prefix will do. */
@Singleton
final class StatusPage {
  private static final PageFiles FILES = new PageFiles(List.of());

  void register(@Observes ManagementInterface management) {
    Router router = management.router();
    router.get("/").handler(context -> PageFiles.redirect(context, "status"));
    router.get("/status").handler(StatusPage::dropTrailingSlash);
    serve(router, "/status", "page.html");
    for (String file :
        List.of(
            "theme.css",
            "page.css",
            "page.js",
            "cluster.js",
            "charts.js",
            "refs.js",
            "traffic.js",
            "dom.js",
            "format.js")) {
      serve(router, "/status/" + file, file);
    }
  }

  /** A slash at the end would change what the relative URLs mean. */
  private static void dropTrailingSlash(RoutingContext context) {
    if (context.request().path().endsWith("/")) {
      PageFiles.redirect(context, "../status");
    } else {
      context.next();
    }
  }

  private static void serve(Router router, String path, String file) {
    router.get(path).handler(context -> FILES.sendResource(context, "/status/" + file));
  }
}
