package io.refcache.testing;

import static io.restassured.config.DecoderConfig.decoderConfig;
import static io.restassured.config.EncoderConfig.encoderConfig;
import static io.restassured.config.HttpClientConfig.httpClientConfig;
import static io.restassured.config.RedirectConfig.redirectConfig;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.restassured.RestAssured;
import io.restassured.config.RestAssuredConfig;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.apache.http.conn.scheme.Scheme;
import org.apache.http.conn.ssl.SSLSocketFactory;
import org.apache.http.entity.BufferedHttpEntity;
import org.apache.http.impl.client.DefaultHttpClient;
import org.apache.http.impl.client.DefaultHttpRequestRetryHandler;
import org.apache.http.impl.client.RequestWrapper;
import org.apache.http.impl.conn.PoolingClientConnectionManager;
import org.apache.http.params.BasicHttpParams;
import org.apache.http.params.HttpConnectionParams;

/**
 * REST Assured on kept connections, without the conveniences that would hide a fault of the server:
 * it does not retry, follow redirects, encode URLs, add a charset or ask for compression.
 */
@SuppressWarnings("deprecation") // REST Assured takes only the older of Apache's two clients.
class Http {
  private static final RestAssuredConfig AS_WRITTEN =
      RestAssuredConfig.config()
          .redirect(redirectConfig().followRedirects(false))
          .decoderConfig(decoderConfig().noContentDecoders())
          .encoderConfig(
              encoderConfig()
                  .defaultContentCharset(UTF_8)
                  .appendDefaultContentCharsetToContentTypeIfUndefined(false));

  private final PoolingClientConnectionManager connections = new PoolingClientConnectionManager();

  Http() {
    // More than any test has under way, so that no request waits for another.
    connections.setMaxTotal(1000);
    connections.setDefaultMaxPerRoute(1000);
  }

  Http(SSLContext tls) {
    this();
    connections.getSchemeRegistry().register(new Scheme("https", 443, new SSLSocketFactory(tls)));
  }

  RequestSpecification given(Duration timeout) {
    return given(timeout, request -> {});
  }

  private RequestSpecification given(Duration timeout, Consumer<RequestWrapper> lastChange) {
    var params = new BasicHttpParams();
    HttpConnectionParams.setConnectionTimeout(params, (int) timeout.toMillis());
    HttpConnectionParams.setSoTimeout(params, (int) timeout.toMillis());
    var client = new DefaultHttpClient(connections, params);
    client.setHttpRequestRetryHandler(new DefaultHttpRequestRetryHandler(0, false));
    client.addRequestInterceptor((request, context) -> lastChange.accept((RequestWrapper) request));
    // Frees the connection even if the test looks only at the status.
    client.addResponseInterceptor(
        (response, context) -> {
          if (response.getEntity() != null) {
            response.setEntity(new BufferedHttpEntity(response.getEntity()));
          }
        });
    return RestAssured.given()
        .config(AS_WRITTEN.httpClient(httpClientConfig().httpClientFactory(() -> client)))
        .urlEncodingEnabled(false);
  }

  /** REST Assured would merge slashes and rebuild the query, so those bypass its parser. */
  Reply send(String method, URI url, Map<String, String> headers, byte[] body, Duration timeout)
      throws IOException {
    String origin = url.getScheme() + "://" + url.getRawAuthority();
    String query = url.getRawQuery() == null ? "" : "?" + url.getRawQuery();
    URI target = URI.create((url.getRawPath().isEmpty() ? "/" : url.getRawPath()) + query);
    var request = given(timeout, sent -> sent.setURI(target)).headers(headers);
    Response response = (body == null ? request : request.body(body)).request(method, origin);
    return new Reply(
        response.statusCode(), response.headers(), new String(response.asByteArray(), UTF_8));
  }
}
