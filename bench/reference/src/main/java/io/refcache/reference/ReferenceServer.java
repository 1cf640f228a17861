package io.refcache.reference;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;

/** The servlet and the catalog of Iceberg's own server, which would listen on every interface. */
public final class ReferenceServer {
  private ReferenceServer() {}

  public static void main(String[] arguments) throws Exception {
    var file = new Properties();
    try (var reader = Files.newBufferedReader(Path.of("config/application.properties"))) {
      file.load(reader);
    }
    Map<String, String> settings = new HashMap<>();
    file.forEach((name, value) -> settings.put((String) name, (String) value));
    var catalog = new JdbcCatalog();
    catalog.initialize("reference", settings);

    var context = new ServletContextHandler();
    context.addServlet(new RESTCatalogServlet(new RESTCatalogAdapter(catalog)), "/*");
    int port = Integer.parseInt(settings.get("quarkus.http.port"));
    var server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    server.setHandler(context);
    server.start();
  }
}
