package io.refcache.blackbox;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refcache.blackbox.HttpLink.Answer;
import io.refcache.blackbox.Write.Kind;
import io.refcache.blackbox.Write.Outcome;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One thread's calls of the Nessie API, each recorded with its times and its outcome. */
final class Client implements AutoCloseable {
  /** Opens each write's id, and so each commit message. */
  static final String MESSAGE_PREFIX = "recorded-write-";

  /** The routes that reveal a ref's tip. A server may cache each in its own way. */
  enum Route {
    REF("", "/reference/hash"),
    TABLE("/contents?key=table", "/effectiveReference/hash"),
    ENTRIES("/entries?max-records=1", "/effectiveReference/hash");

    private final String suffix;
    private final String hashPointer;

    Route(String suffix, String hashPointer) {
      this.suffix = suffix;
      this.hashPointer = hashPointer;
    }
  }

  enum Manner {
    /** Goes to a ready node and waits. If it fails, a user's request has failed. */
    PATIENT(Duration.ofSeconds(20)),
    /**
     * Soon gives up and asks anew, so that a frozen node wakes to a request younger than the writes
     * it missed.
     */
    PROBING(Duration.ofMillis(300));

    private final Duration timeout;

    Manner(Duration timeout) {
      this.timeout = timeout;
    }
  }

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final AtomicLong WRITES = new AtomicLong();

  private final List<HttpLink> links;
  private final int[] readinessChanges = new int[Cluster.SIZE];
  private final Balancer balancer;
  private final Recorder recorder;

  Client(Cluster cluster, Balancer balancer, Recorder recorder) {
    this.links =
        cluster.endpoints().stream()
            .map(node -> new HttpLink(node.api(), cluster.headers()))
            .toList();
    this.balancer = balancer;
    this.recorder = recorder;
  }

  /** The tip or {@link Read#ABSENT}; nothing if the read failed. */
  Optional<String> read(int node, Branch branch, Route route, Manner manner) {
    long start = System.nanoTime();
    Answer answer = send(node, "GET", "/" + branch.ref + route.suffix, "", manner);
    long end = System.nanoTime();
    String tip;
    if (answer.status() == 200) {
      tip = text(parse(answer), route.hashPointer);
    } else if (answer.status() == 404) {
      tip = Read.ABSENT;
    } else {
      return Optional.empty();
    }
    recorder.add(new Read(node, start, end, Map.of(branch.ref, tip)));
    return Optional.of(tip);
  }

  void list(int node, Manner manner) {
    long start = System.nanoTime();
    Answer answer = send(node, "GET", "", "", manner);
    long end = System.nanoTime();
    if (answer.status() == 200) {
      var tips = new HashMap<String, String>();
      Branch.ALL.forEach(branch -> tips.put(branch.ref, Read.ABSENT));
      for (JsonNode reference : parse(answer).required("references")) {
        tips.replace(text(reference, "/name"), text(reference, "/hash"));
      }
      recorder.add(new Read(node, start, end, Map.copyOf(tips)));
    }
  }

  /** Adds a table under the given key or, with none, under a key of its own. */
  Write commit(int node, Branch branch, String expected, @Nullable String key) {
    String id = nextId();
    String body =
        """
        {"commitMeta":{"message":"%s"},"operations":[{"type":"PUT","key":{"elements":["%s"]},\
        "content":{"type":"ICEBERG_TABLE","metadataLocation":"file:///metadata.json",\
        "snapshotId":1,"schemaId":0,"specId":0,"sortOrderId":0}}]}"""
            .formatted(id, key == null ? id.replace(MESSAGE_PREFIX, "table-") : key);
    String path = "/" + branch.ref + "@" + expected + "/history/commit";
    long start = System.nanoTime();
    Answer answer = send(node, "POST", path, body, Manner.PATIENT);
    long end = System.nanoTime();
    String hash = answer.status() == 200 ? text(parse(answer), "/targetBranch/hash") : null;
    return record(
        new Write(id, Kind.COMMIT, branch.ref, expected, hash, outcome(answer), node, start, end));
  }

  void create(int node, Branch branch, String target) {
    String path = "?name=" + branch.ref + "&type=" + branch.type();
    move(node, Kind.CREATE, branch, null, target, "POST", path);
  }

  void assign(int node, Branch branch, String expected, String target) {
    move(node, Kind.ASSIGN, branch, expected, target, "PUT", "/" + branch.ref + "@" + expected);
  }

  void delete(int node, Branch branch, String expected) {
    move(node, Kind.DELETE, branch, expected, null, "DELETE", "/" + branch.ref + "@" + expected);
  }

  /** The commit log from that hash backwards, newest first; empty if the read failed. */
  Map<String, History.Commit> log(int node, String hash, int length) {
    String path = "/@" + hash + "/history?max-records=" + length;
    Answer answer = send(node, "GET", path, "", Manner.PATIENT);
    var commits = new LinkedHashMap<String, History.Commit>();
    if (answer.status() == 200) {
      for (JsonNode entry : parse(answer).required("logEntries")) {
        commits.put(
            text(entry, "/commitMeta/hash"),
            new History.Commit(
                text(entry, "/parentCommitHash"), text(entry, "/commitMeta/message")));
      }
    }
    return commits;
  }

  @Override
  public void close() {
    links.forEach(HttpLink::close);
  }

  private void move(
      int node,
      Kind kind,
      Branch branch,
      @Nullable String expected,
      @Nullable String target,
      String method,
      String path) {
    String body = target == null ? "" : "{\"type\":\"DETACHED\",\"hash\":\"" + target + "\"}";
    long start = System.nanoTime();
    Outcome outcome = outcome(send(node, method, path, body, Manner.PATIENT));
    long end = System.nanoTime();
    record(new Write(nextId(), kind, branch.ref, expected, target, outcome, node, start, end));
  }

  private Write record(Write write) {
    recorder.add(write);
    return write;
  }

  private Answer send(int node, String method, String path, String body, Manner manner) {
    int changes = balancer.changes(node);
    if (changes != readinessChanges[node]) {
      readinessChanges[node] = changes;
      links.get(node).close();
    }
    Answer answer = links.get(node).send(method, "/api/v2/trees" + path, body, manner.timeout);
    int status = answer.status();
    if (manner == Manner.PATIENT && status != 200 && status != 404 && status != 409) {
      recorder.add(
          new Recorder.Failure(node, System.nanoTime(), method + " " + path + ": " + answer));
    }
    return answer;
  }

  private static String nextId() {
    return MESSAGE_PREFIX + WRITES.incrementAndGet();
  }

  private static Outcome outcome(Answer answer) {
    return switch (answer.status() / 100) {
      case 2 -> Outcome.ACKNOWLEDGED;
      case 4 -> Outcome.REFUSED;
      default -> Outcome.UNKNOWN;
    };
  }

  /** Interned, since a million reads repeat far fewer hashes. */
  private static String text(JsonNode json, String pointer) {
    return json.requiredAt(pointer).asText().intern();
  }

  private static JsonNode parse(Answer answer) {
    try {
      return JSON.readTree(answer.body());
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
