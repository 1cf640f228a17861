package io.refcache.api.iceberg;

import com.google.common.base.Suppliers;
import io.refcache.api.http.ApiRouter;
import io.refcache.api.http.NodeStarted;
import io.refcache.api.http.RouteTable;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.util.Locale;
import java.util.function.Supplier;

/**
 * Mounts the protocol. Its parts are built at the first request, so a node that gets none pays
 * nothing.
 */
@Singleton
final class IcebergRoutes {
  void mount(
      @Observes NodeStarted started,
      ApiRouter router,
      IcebergProtocol protocol,
      Provider<IcebergHandler> provider) {
    Supplier<IcebergHandler> handler = Suppliers.memoize(provider::get);
    RouteTable table = router.under(IcebergPath.ROOT, protocol).readingWith(IcebergPath::read);
    for (IcebergRoute route : IcebergRoute.ALL) {
      table.add(
          route.endpoint(),
          "iceberg_" + route.name().toLowerCase(Locale.ROOT),
          (exchange, path) ->
              handler.get().handle(exchange, IcebergPath.of(route, path, exchange.request())));
    }
    table.otherwise("iceberg_unknown", IcebergPath::whyUnknown);
  }
}
