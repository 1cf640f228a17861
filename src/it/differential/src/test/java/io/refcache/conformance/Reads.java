package io.refcache.conformance;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Makes requests that read, with every way of naming a commit, and filters, ranges and pages. */
final class Reads {
  private final Choices choose;

  Reads(Choices choose) {
    this.choose = choose;
  }

  Request next() {
    return switch (choose.below(8)) {
      case 0 -> references();
      case 1 -> reference();
      case 2, 3 -> entries();
      case 4 -> history();
      case 5 -> diff();
      case 6 ->
          Request.get(
              "content",
              "trees/" + commit() + "/contents/" + Request.encode(choose.encoded(choose.key())));
      default -> contents();
    };
  }

  private Request references() {
    var request = fetch(Request.get("references", "trees"));
    return paged(
        filter(
            request,
            "refType == 'BRANCH'",
            "refType == 'TAG' || ref.name == 'main'",
            "ref.name.startsWith('feature/')",
            "ref.name.contains('e') && size(ref.name) > 3",
            "refMeta.numCommitsAhead > 0",
            "commit.message.startsWith('change')"));
  }

  private Request reference() {
    String name = choose.percent(80) ? choose.ref().name() : choose.oneOf("-", "dev", "absent");
    return fetch(Request.get("reference", "trees/" + Request.encode(name)));
  }

  private Request entries() {
    var request =
        Request.get("entries", "trees/" + commit() + "/entries")
            .with("content", choose.percent(50));
    return paged(
        filter(
            range(request),
            "entry.contentType == 'NAMESPACE' && size(entry.keyElements) == 1",
            "entry.encodedKey.startsWith('a.')",
            "entry.encodedKey.startsWith('a')",
            "entry.namespace == 'a'",
            "entry.namespace.startsWith('a.b')",
            "entry.name == 't.3'",
            "entry.key == 'a.t1' || entry.key.contains('t.3')",
            "'b' in entry.namespaceElements",
            "entry.contentType in ['ICEBERG_TABLE', 'UDF']"));
  }

  private Request history() {
    var request = fetch(Request.get("history", "trees/" + commit() + "/history"));
    if (choose.percent(25)) {
      request = request.with("limit-hash", choose.oneOf(choose.history(choose.ref())));
    }
    return paged(
        filter(
            request,
            "commit.author == 'loader'",
            "commit.message.contains('1')",
            "timestamp(commit.commitTime) > timestamp('2020-01-01T00:00:00Z')",
            "'job' in commit.properties",
            "operations.exists(op, op.type == 'DELETE')",
            "operations.exists(op, op.name == 't1' && op.namespace == 'a')"));
  }

  private Request diff() {
    var request = Request.get("diff", "trees/" + commit() + "/diff/" + commit());
    return paged(
        filter(
            range(request),
            "key.namespace == 'a'",
            "key.name.startsWith('t')",
            "size(key.keyElements) == 1"));
  }

  private Request contents() {
    String path = "trees/" + commit() + "/contents";
    List<List<String>> keys = Stream.generate(choose::key).limit(6).distinct().toList();
    if (choose.percent(50)) {
      return Request.post(
          "contents",
          path,
          Map.of("requestedKeys", keys.stream().map(key -> Map.of("elements", key)).toList()));
    }
    var request = Request.get("contents", path);
    for (var key : keys) {
      request = request.with("key", choose.encoded(key));
    }
    return request;
  }

  private String commit() {
    var ref = choose.ref();
    String base =
        switch (choose.below(10)) {
          case 0 -> "-";
          case 1 -> choose.oneOf("@", "DETACHED@") + choose.hashOn(ref);
          case 2, 3, 4 -> choose.path(ref.name(), choose.hashOn(ref));
          default -> Request.encode(ref.name());
        };
    return choose.percent(80)
        ? base
        : base
            + Request.encode(
                choose.oneOf(
                    "~1", "~2", "~5", "~99", "^1", "^2", "*1000", "*2200-01-01T00:00:00.000Z"));
  }

  private Request range(Request request) {
    return switch (choose.below(10)) {
      case 0 -> request.with("min-key", choose.encoded(choose.key()));
      case 1 -> request.with("max-key", choose.encoded(choose.key()));
      case 2 ->
          request
              .with("min-key", choose.encoded(choose.key()))
              .with("max-key", choose.encoded(choose.key()));
      case 3, 4 -> request.with("prefix-key", choose.encoded(choose.oneOf(Choices.NAMESPACES)));
      case 5 ->
          request
              .with("key", choose.encoded(choose.key()))
              .with("key", choose.encoded(choose.key()));
      default -> request;
    };
  }

  private Request fetch(Request request) {
    return choose.percent(60) ? request.with("fetch", "ALL") : request;
  }

  private Request filter(Request request, String... filters) {
    return choose.percent(35) ? request.with("filter", choose.oneOf(filters)) : request;
  }

  private Request paged(Request request) {
    return choose.percent(30) ? request.with("max-records", 1 + choose.below(4)) : request;
  }
}
