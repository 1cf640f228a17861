package io.refcache.testing;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Takes spans over OTLP/HTTP on loopback. The numbers are the fields of OTLP's trace.proto. */
public final class TraceCollector implements AutoCloseable {
  /** Ids are in hexadecimal. {@code attributes} has those of the resource too. */
  public record Span(
      String trace,
      String id,
      String parent,
      String name,
      boolean failed,
      Map<String, String> attributes) {}

  private static final long STATUS_ERROR = 2;

  private final List<Span> spans = new CopyOnWriteArrayList<>();
  private final HttpServer server;

  public TraceCollector() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/v1/traces", this::receive);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public List<Span> spans() {
    return List.copyOf(spans);
  }

  private void receive(HttpExchange exchange) throws IOException {
    try (exchange) {
      for (var origin : messages(UnknownFieldSet.parseFrom(exchange.getRequestBody()), 1)) {
        Map<String, String> resource = attributes(messages(origin, 1).get(0), 1);
        for (var scope : messages(origin, 2)) {
          messages(scope, 2).forEach(span -> spans.add(span(span, resource)));
        }
      }
      exchange.sendResponseHeaders(200, -1);
    }
  }

  private static Span span(UnknownFieldSet span, Map<String, String> resource) {
    Map<String, String> attributes = attributes(span, 9);
    attributes.putAll(resource);
    boolean failed =
        messages(span, 15).stream()
            .anyMatch(status -> status.getField(3).getVarintList().contains(STATUS_ERROR));
    return new Span(
        hex(span, 1),
        hex(span, 2),
        hex(span, 4),
        bytes(span, 5).toStringUtf8(),
        failed,
        attributes);
  }

  private static Map<String, String> attributes(UnknownFieldSet owner, int field) {
    var attributes = new HashMap<String, String>();
    for (var pair : messages(owner, field)) {
      var value = messages(pair, 2).get(0);
      attributes.put(
          bytes(pair, 1).toStringUtf8(),
          value.hasField(3)
              ? value.getField(3).getVarintList().get(0).toString()
              : bytes(value, 1).toStringUtf8());
    }
    return attributes;
  }

  private static String hex(UnknownFieldSet message, int field) {
    return HexFormat.of().formatHex(bytes(message, field).toByteArray());
  }

  private static ByteString bytes(UnknownFieldSet message, int field) {
    return ByteString.copyFrom(message.getField(field).getLengthDelimitedList());
  }

  private static List<UnknownFieldSet> messages(UnknownFieldSet message, int field) {
    return message.getField(field).getLengthDelimitedList().stream()
        .map(TraceCollector::parse)
        .toList();
  }

  private static UnknownFieldSet parse(ByteString message) {
    try {
      return UnknownFieldSet.parseFrom(message);
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
