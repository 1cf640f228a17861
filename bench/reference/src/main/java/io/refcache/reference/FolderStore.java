package io.refcache.reference;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Serves a folder as an S3 bucket, after a delay. MinIO would take half an hour to be filled with a
 * million files, and most of the two cores that the measured command needs. It checks no signature.
 * Arguments: folder, port, delay in milliseconds. {@code GET /bytes} tells how much has been read.
 */
public final class FolderStore {
  private static final String BUCKET = "/lake";
  private static final int PAGE = 1000;
  private static final Pattern KEY = Pattern.compile("<Key>(.*?)</Key>");

  private final Path folder;
  private final long delayNanos;
  private final AtomicLong bytesRead = new AtomicLong();

  /** By prefix. Made for the first page of a listing. */
  private final Map<String, NavigableSet<String>> listings = new ConcurrentHashMap<>();

  private FolderStore(Path folder, long delayMillis) {
    this.folder = folder;
    this.delayNanos = delayMillis * 1_000_000;
  }

  public static void main(String[] arguments) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    var store = new FolderStore(Path.of(arguments[0]), Long.parseLong(arguments[2]));
    var address =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[1]));
    HttpServer server = HttpServer.create(address, 512);
    server.setExecutor(Executors.newCachedThreadPool());
    server.createContext(BUCKET, store::serve);
    server.createContext(
        "/bytes", call -> send(call, 200, store.bytesRead.toString().getBytes(UTF_8)));
    server.start();
    System.out.println("ready");
  }

  private void serve(HttpExchange call) throws IOException {
    byte[] sent = call.getRequestBody().readAllBytes();
    LockSupport.parkNanos(delayNanos);
    Path file = folder.resolve("." + call.getRequestURI().getPath().substring(BUCKET.length()));
    String query = Objects.requireNonNullElse(call.getRequestURI().getRawQuery(), "");
    if (call.getRequestMethod().equals("PUT")) {
      Files.createDirectories(file.getParent());
      Files.write(file, sent);
      send(call, 200, new byte[0]);
    } else if (call.getRequestMethod().equals("POST")) {
      for (var key : KEY.matcher(new String(sent, UTF_8)).results().toList()) {
        Files.deleteIfExists(folder.resolve(key.group(1)));
      }
      send(call, 200, "<DeleteResult/>".getBytes(UTF_8));
    } else if (query.contains("list-type")) {
      read(call, list(query).getBytes(UTF_8));
    } else if (Files.isRegularFile(file)) {
      read(call, Files.readAllBytes(file));
    } else {
      send(call, 404, "<Error><Code>NoSuchKey</Code></Error>".getBytes(UTF_8));
    }
  }

  private String list(String query) throws IOException {
    Map<String, String> asked = new HashMap<>();
    for (String pair : query.split("&", -1)) {
      asked.put(pair.split("=", 2)[0], URLDecoder.decode(pair.split("=", 2)[1], UTF_8));
    }
    String prefix = asked.getOrDefault("prefix", "");
    String after = asked.getOrDefault("continuation-token", "");
    if (after.isEmpty()) {
      listings.put(prefix, keysIn(folder.resolve(prefix)));
    }
    List<String> page =
        listings.getOrDefault(prefix, new TreeSet<>()).tailSet(after, false).stream()
            .limit(PAGE)
            .toList();
    var xml =
        new StringBuilder(
            "<ListBucketResult><IsTruncated>" + (page.size() == PAGE) + "</IsTruncated>");
    if (page.size() == PAGE) {
      xml.append("<NextContinuationToken>")
          .append(page.get(PAGE - 1))
          .append("</NextContinuationToken>");
    }
    for (String key : page) {
      Path file = folder.resolve(key);
      xml.append(
          "<Contents><Key>"
              + key
              + "</Key><LastModified>"
              + Files.getLastModifiedTime(file)
              + "</LastModified><Size>"
              + Files.size(file)
              + "</Size></Contents>");
    }
    return xml + "</ListBucketResult>";
  }

  private NavigableSet<String> keysIn(Path directory) throws IOException {
    NavigableSet<String> keys = new TreeSet<>();
    if (Files.isDirectory(directory)) {
      try (Stream<Path> files =
          Files.find(directory, Integer.MAX_VALUE, (file, kind) -> kind.isRegularFile())) {
        files.forEach(file -> keys.add(folder.relativize(file).toString()));
      }
    }
    return keys;
  }

  private void read(HttpExchange call, byte[] body) throws IOException {
    bytesRead.addAndGet(body.length);
    send(call, 200, body);
  }

  private static void send(HttpExchange call, int status, byte[] body) throws IOException {
    try (call) {
      call.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
      call.getResponseBody().write(body);
    }
  }
}
