package io.refcache.tools.iceberg;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import com.google.common.io.Closer;
import io.refcache.tools.Failures;
import io.refcache.tools.MaintenanceException;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.ErrorHandler;
import org.apache.iceberg.rest.ErrorHandlers;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.ResourcePaths;
import org.apache.iceberg.rest.auth.AuthManager;
import org.apache.iceberg.rest.auth.AuthManagers;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.auth.OAuth2Util;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.GetNamespaceResponse;
import org.apache.iceberg.rest.responses.ListNamespacesResponse;
import org.apache.iceberg.rest.responses.ListTablesResponse;
import org.jspecify.annotations.Nullable;

/**
 * Reads another Iceberg REST catalog, through Iceberg's client for HTTP and sign-in. Iceberg's own
 * catalog would set up each table's storage, and parse all of its metadata.
 */
public final class RestSource implements Closeable {
  /** What a catalog answers where it has no views, or no nested namespaces. */
  private static final Set<Integer> UNSUPPORTED = Set.of(400, 404, 405, 406, 501);

  /** An answer that is no success. */
  static final class Refusal extends RuntimeException {
    final int status;

    Refusal(ErrorResponse error) {
      super(
          "The catalog answered "
              + error.code()
              + ": "
              + Ascii.truncate(String.valueOf(error.message()), 300, "..."));
      this.status = error.code();
    }
  }

  /** As much of a table or view as an import needs. */
  record Loaded(
      @JsonProperty("metadata-location") @Nullable String file,
      @JsonProperty("metadata") @Nullable Metadata metadata)
      implements RESTResponse {
    @Override
    public void validate() {}
  }

  record Metadata(
      @JsonProperty("table-uuid") @Nullable String tableUuid,
      @JsonProperty("view-uuid") @Nullable String viewUuid,
      @JsonProperty("current-snapshot-id") @Nullable Long snapshot,
      @JsonProperty("metadata-log") @Nullable JsonNode log) {}

  private static final ErrorHandler ERRORS =
      new ErrorHandler() {
        @Override
        public ErrorResponse parseResponse(int code, String json) {
          ErrorResponse parsed =
              ((ErrorHandler) ErrorHandlers.defaultErrorHandler()).parseResponse(code, json);
          return ErrorResponse.builder().responseCode(code).withMessage(parsed.message()).build();
        }

        @Override
        public void accept(ErrorResponse error) {
          throw new Refusal(error);
        }
      };

  private final String name;
  private final Closer closer = Closer.create();
  private final Supplier<Optional<String>> token;
  private final ResourcePaths paths;
  private final String separator;
  private RESTClient client;

  /**
   * @param given the properties of Iceberg's Java client
   * @param token is asked for each request, and wins over those
   */
  public RestSource(String url, Map<String, String> given, Supplier<Optional<String>> token) {
    this.token = token;
    var properties =
        new HashMap<>(
            Map.of(
                "rest.client.connection-timeout-ms",
                "10000",
                "rest.client.socket-timeout-ms",
                "120000",
                "rest.client.max-retries",
                "8"));
    properties.putAll(given);
    properties.put("uri", url);
    Map<String, String> warehouse = Maps.filterKeys(given, "warehouse"::equals);
    name = url + warehouse.values().stream().map(each -> " " + each).collect(joining());
    try {
      HTTPClient http = connect(url, properties);
      AuthSession session = signIn(http, properties);
      client = http.withAuthSession(session);
      Map<String, String> merged =
          get(ResourcePaths.config(), warehouse, ConfigResponse.class).merge(properties);
      paths = ResourcePaths.forCatalogProperties(merged);
      separator = merged.getOrDefault("namespace-separator", "%1F");
      // Nessie names another path. No token goes to another host.
      String moved = merged.getOrDefault("uri", url);
      if (URI.create(url).resolve("/").equals(URI.create(moved).resolve("/"))) {
        client = connect(moved, properties).withAuthSession(session);
      }
    } catch (Refusal | RESTException | IllegalArgumentException e) {
      throw new MaintenanceException(
          "%s cannot be read as an Iceberg REST catalog. %s".formatted(url, Failures.explain(e)),
          e);
    }
  }

  private HTTPClient connect(String url, Map<String, String> properties) {
    return closer.register(
        HTTPClient.builder(properties)
            .uri(url)
            .withHeaders(RESTUtil.configHeaders(properties))
            .build());
  }

  private AuthSession signIn(HTTPClient http, Map<String, String> properties) {
    if (SigV4Session.isAskedFor(properties)) {
      return new SigV4Session(properties);
    }
    AuthManager manager = AuthManagers.loadAuthManager("source", properties);
    closer.register(manager::close);
    return manager.catalogSession(http, properties);
  }

  /** Tells it from other catalogs, and holds no secret. */
  public String name() {
    return name;
  }

  /**
   * Those right below {@code parent}. A catalog without nested ones may answer with the top ones.
   */
  List<Namespace> namespaces(Namespace parent) {
    Map<String, String> query =
        parent.isEmpty()
            ? Map.of()
            : Map.of("parent", RESTUtil.namespaceToQueryParam(parent, separator));
    return orNone(
            !parent.isEmpty(),
            () ->
                pages(
                    paths.namespaces(),
                    query,
                    ListNamespacesResponse.class,
                    ListNamespacesResponse::namespaces,
                    ListNamespacesResponse::nextPageToken))
        .stream()
        .filter(
            each ->
                each.length() > parent.length()
                    && Arrays.equals(
                        each.levels(), 0, parent.length(), parent.levels(), 0, parent.length()))
        .map(each -> Namespace.of(Arrays.copyOf(each.levels(), parent.length() + 1)))
        .distinct()
        .toList();
  }

  Map<String, String> properties(Namespace namespace) {
    return Maps.filterValues(
        get(paths.namespace(namespace), Map.of(), GetNamespaceResponse.class).properties(),
        Objects::nonNull);
  }

  /** The names of its tables, or of its views. */
  List<String> names(Namespace namespace, boolean views) {
    String path = views ? paths.views(namespace) : paths.tables(namespace);
    return orNone(
            views,
            () ->
                pages(
                    path,
                    Map.of(),
                    ListTablesResponse.class,
                    ListTablesResponse::identifiers,
                    ListTablesResponse::nextPageToken))
        .stream()
        .map(TableIdentifier::name)
        .distinct()
        .toList();
  }

  Loaded load(TableIdentifier table, boolean view) {
    return view
        ? get(paths.view(table), Map.of(), Loaded.class)
        : get(paths.table(table), Map.of("snapshots", "refs"), Loaded.class);
  }

  private static <T> List<T> orNone(boolean isOptional, Supplier<List<T>> list) {
    try {
      return list.get();
    } catch (Refusal e) {
      if (isOptional && UNSUPPORTED.contains(e.status)) {
        return List.of();
      }
      throw e;
    }
  }

  private <R extends RESTResponse, T> List<T> pages(
      String path,
      Map<String, String> query,
      Class<R> type,
      Function<R, List<T>> items,
      Function<R, @Nullable String> next) {
    List<T> all = new ArrayList<>();
    Set<String> tokens = new HashSet<>();
    for (String page = ""; page != null && tokens.add(page); ) {
      Map<String, String> withPage = new HashMap<>(query);
      withPage.put("pageToken", page);
      R answer = get(path, withPage, type);
      all.addAll(items.apply(answer));
      page = next.apply(answer);
    }
    return all;
  }

  private <R extends RESTResponse> R get(String path, Map<String, String> query, Class<R> type) {
    R answer =
        client.get(
            path, query, type, token.get().map(OAuth2Util::authHeaders).orElse(Map.of()), ERRORS);
    if (answer == null) {
      throw new RESTException("The answer to %s is empty.", path);
    }
    return answer;
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }
}
