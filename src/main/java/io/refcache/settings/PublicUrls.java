package io.refcache.settings;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Where clients reach the public port. None ends with a slash. */
public record PublicUrls(List<URI> all) {
  public static final String NAME = "refcache.public-urls";

  static PublicUrls read(SettingsReader reader) {
    List<URI> urls =
        reader.optional(
            NAME,
            text -> Parsers.list(text).stream().map(PublicUrls::parse).toList(),
            "Where clients reach the server [behind a proxy](../operate/security.md#proxies), such as"
                + " `https://example.com/catalog`, separated by commas. Unset: as each request and"
                + " its forwarded headers say.");
    return new PublicUrls(requireNonNullElse(urls, List.of()));
  }

  /** The one with this host, or with a longer or shorter form of its name, and else the first. */
  public Optional<URI> nearest(String host) {
    String name = host.toLowerCase(Locale.ROOT) + ".";
    return all.stream()
        .filter(url -> name.equals(hostOf(url) + "."))
        .findFirst()
        .or(
            () ->
                all.stream()
                    .filter(
                        url -> hostOf(url).startsWith(name) || name.startsWith(hostOf(url) + "."))
                    .findFirst())
        .or(() -> all.stream().findFirst());
  }

  public List<String> hosts() {
    return all.stream().map(PublicUrls::hostOf).toList();
  }

  private static String hostOf(URI url) {
    return url.getHost().toLowerCase(Locale.ROOT);
  }

  private static URI parse(String text) {
    String root = text.replaceFirst("/+$", "");
    if (!root.matches("https?://[^\\s/?#@]+[^\\s?#]*")
        || URI.create(root).getHost() == null
        || URI.create(root).getPath().matches(".*/(api/v[12]|iceberg/v1)")) {
      throw Parsers.expected(
          "URLs such as https://example.com/catalog, which end before /api and /iceberg", text);
    }
    return URI.create(root);
  }
}
