package io.refcache.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** An OpenID Connect issuer on loopback: a discovery document, keys, and RS256 tokens. */
public final class TestIssuer implements AutoCloseable {
  public static final String AUDIENCE = "refcache";

  /** A signing key. */
  public record SigningKey(String id, KeyPair pair) {
    public static SigningKey create(String id) {
      try {
        var generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        return new SigningKey(id, generator.generateKeyPair());
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException(e);
      }
    }

    public String sign(Map<String, Object> claims) {
      String text = part(Map.of("alg", "RS256", "typ", "JWT", "kid", id)) + "." + part(claims);
      try {
        var signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(pair.getPrivate());
        signature.update(text.getBytes(UTF_8));
        return text + "." + encode(signature.sign());
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException(e);
      }
    }

    public Map<String, String> published() {
      var key = (RSAPublicKey) pair.getPublic();
      return Map.of(
          "kty",
          "RSA",
          "use",
          "sig",
          "kid",
          id,
          "n",
          encode(unsigned(key.getModulus())),
          "e",
          encode(unsigned(key.getPublicExponent())));
    }
  }

  private final HttpServer server;
  private volatile List<SigningKey> keys = List.of(SigningKey.create("first"));
  private volatile boolean down;
  private volatile String tokenOrigin;
  private volatile Map<String, String> lastVisit = Map.of();

  /** Tokens, by the sorted form that asks for them. */
  private final Map<String, String> clients = new ConcurrentHashMap<>();

  public TestIssuer() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    tokenOrigin = url();
    server.createContext(
        "/.well-known/openid-configuration",
        exchange ->
            answer(
                exchange,
                Map.of(
                    "issuer",
                    url(),
                    "jwks_uri",
                    url() + "/keys",
                    "token_endpoint",
                    tokenOrigin + "/token",
                    "authorization_endpoint",
                    url() + "/authorize",
                    "end_session_endpoint",
                    url() + "/logout")));
    server.createContext("/authorize", exchange -> redirect(exchange, "redirect_uri"));
    server.createContext("/logout", exchange -> redirect(exchange, "post_logout_redirect_uri"));
    server.createContext(
        "/token",
        exchange -> {
          var form =
              new TreeSet<>(
                  List.of(new String(exchange.getRequestBody().readAllBytes(), UTF_8).split("&")));
          form.removeIf(field -> field.startsWith("scope="));
          String token =
              form.contains("grant_type=authorization_code")
                  ? tokenOfVisitor()
                  : clients.get(String.join("&", form));
          answer(
              exchange,
              token == null ? 401 : 200,
              token == null
                  ? Map.of("error", "invalid_client")
                  : Map.of("access_token", token, "token_type", "Bearer", "expires_in", 3600));
        });
    server.createContext(
        "/keys",
        exchange ->
            answer(exchange, Map.of("keys", keys.stream().map(SigningKey::published).toList())));
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Turns sign-in on, with this issuer. */
  public NodeProcess protect(NodeProcess node) {
    return node.set("nessie.server.authentication.enabled", true)
        .set("quarkus.oidc.auth-server-url", url())
        .set("quarkus.oidc.token.audience", AUDIENCE);
  }

  public void addClient(String id, String secret, String... roles) {
    clients.put(
        "client_id=" + id + "&client_secret=" + secret + "&grant_type=client_credentials",
        token(id, roles));
  }

  /** Puts the token endpoint on a host that only a {@link Browser} finds. Returns its origin. */
  public String moveTokenEndpoint() {
    tokenOrigin = url().replace("127.0.0.1", "tokens.example");
    return tokenOrigin;
  }

  /** The parameters with which a browser last came to sign in or out. It is let in as "visitor". */
  public Map<String, String> lastVisit() {
    return lastVisit;
  }

  /** The key that signs. */
  public SigningKey key() {
    return keys.get(0);
  }

  /** Replaces the published keys. The first signs from now on. */
  public void publish(SigningKey... published) {
    keys = List.of(published);
  }

  /** While it is down, it answers 503. */
  public void setDown(boolean isDown) {
    down = isDown;
  }

  /** The claims of a good token, to be changed at will. */
  public Map<String, Object> claims(String name, String... roles) {
    long now = Instant.now().getEpochSecond();
    return new HashMap<>(
        Map.of(
            "iss",
            url(),
            "aud",
            AUDIENCE,
            "sub",
            name,
            "groups",
            List.of(roles),
            "jti",
            UUID.randomUUID().toString(),
            "iat",
            now - 60,
            "exp",
            now + 3600));
  }

  public String token(String name, String... roles) {
    return key().sign(claims(name, roles));
  }

  /** The header or the claims of a token. */
  public static String part(Map<String, ?> json) {
    return encode(bytes(json));
  }

  @Override
  public void close() {
    server.stop(0);
  }

  /** As with Auth0, it is opaque unless an audience was asked for. */
  private String tokenOfVisitor() {
    return AUDIENCE.equals(lastVisit.get("audience")) ? token("visitor") : "opaque";
  }

  private void redirect(HttpExchange exchange, String parameter) throws IOException {
    lastVisit =
        Stream.of(exchange.getRequestURI().getRawQuery().split("&"))
            .map(pair -> pair.split("=", 2))
            .collect(toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8)));
    try (exchange) {
      String answer =
          lastVisit.containsKey("state") ? "?code=1&state=" + lastVisit.get("state") : "";
      exchange.getResponseHeaders().set("Location", lastVisit.get(parameter) + answer);
      exchange.sendResponseHeaders(302, -1);
    }
  }

  private void answer(HttpExchange exchange, Map<String, ?> json) throws IOException {
    answer(exchange, 200, json);
  }

  private void answer(HttpExchange exchange, int status, Map<String, ?> json) throws IOException {
    try (exchange) {
      byte[] body = bytes(json);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.getResponseHeaders().set("Access-Control-Allow-Origin", "*");
      exchange.sendResponseHeaders(down ? 503 : status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static byte[] bytes(Map<String, ?> json) {
    return TestClient.JSON.<JsonNode>valueToTree(json).toString().getBytes(UTF_8);
  }

  private static byte[] unsigned(BigInteger number) {
    byte[] bytes = number.toByteArray();
    return bytes[0] == 0 ? Arrays.copyOfRange(bytes, 1, bytes.length) : bytes;
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
