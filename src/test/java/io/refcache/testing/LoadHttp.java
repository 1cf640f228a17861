package io.refcache.testing;

import io.restassured.http.Header;
import io.restassured.http.Headers;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;

/** Sends with the JDK's client, which takes a third of the time for a request. */
final class LoadHttp extends Http {
  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  @Override
  Reply send(String method, URI url, Map<String, String> headers, byte[] body, Duration timeout)
      throws IOException {
    var content = body == null ? BodyPublishers.noBody() : BodyPublishers.ofByteArray(body);
    var request = HttpRequest.newBuilder(url).timeout(timeout).method(method, content);
    headers.forEach(request::header);
    try {
      var response = client.send(request.build(), BodyHandlers.ofString());
      var got = new ArrayList<Header>();
      response.headers().map().forEach((name, all) -> got.add(new Header(name, all.get(0))));
      return new Reply(response.statusCode(), new Headers(got), response.body());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
