package io.refcache.api.iceberg;

import io.refcache.api.http.Exchange;
import io.refcache.api.http.RequestBody;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.model.RepositoryDescription;
import io.refcache.settings.Settings;
import jakarta.inject.Singleton;

/** Takes every request under {@code /iceberg}, on the event loop. */
@Singleton
record IcebergHandler(
    IcebergCatalog catalog,
    NamespaceReads namespaceReads,
    TableReads tableReads,
    FileAccess files,
    ScanPlans plans,
    IcebergWrites writes,
    RepositoryDescription description,
    Settings settings) {
  private static final int SIGN_BYTES = 1 << 20;

  void handle(Exchange exchange, IcebergPath path) {
    Warehouses warehouses = catalog.warehouses();
    String defaultBranch = description.defaultBranch();
    Prefix prefix = Prefix.parse(path.prefix());
    if (path.route() == IcebergRoute.CONFIG) {
      exchange.sendNow(
          ConfigAnswer.of(
              exchange.request(), settings.publicUrls(), prefix, warehouses, defaultBranch));
      return;
    }
    var call =
        new Call(exchange, path, prefix, warehouses.select(prefix.warehouse()), defaultBranch);
    switch (path.route()) {
      case LOAD_TABLE, LOAD_VIEW -> tableReads.load(call);
      case TABLE_EXISTS, VIEW_EXISTS -> tableReads.exists(call);
      case PLAN_SCAN -> plans.plan(call);
      case FETCH_SCAN_TASKS -> plans.tasks(call);
      case CREDENTIALS -> files.credentials(call);
      case SIGN -> RequestBody.collect(exchange, SIGN_BYTES, body -> files.sign(call, body));
      case LIST_NAMESPACES, LIST_TABLES, LIST_VIEWS -> namespaceReads.list(call);
      case LOAD_NAMESPACE -> namespaceReads.load(call);
      case NAMESPACE_EXISTS -> namespaceReads.exists(call);
      case DROP_NAMESPACE, DROP_TABLE, DROP_VIEW -> writes.drop(call);
      default ->
          RequestBody.collect(
              exchange, settings.limits().maxBodyBytes(), body -> writes.submit(call, body));
    }
  }
}
