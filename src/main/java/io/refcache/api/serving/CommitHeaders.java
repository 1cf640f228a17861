package io.refcache.api.serving;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.api.http.ApiException;
import io.vertx.core.MultiMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.ImmutableCommitMeta;

/** The request headers that add to a commit's metadata. */
public final class CommitHeaders {
  private static final String PROPERTY = "nessie-commit-property-";

  private CommitHeaders() {}

  public static CommitMeta apply(CommitMeta meta, MultiMap headers) {
    meta.getAllProperties()
        .forEach(
            (name, values) -> {
              if (values.stream().anyMatch(Objects::isNull)) {
                throw ApiException.badRequest(
                    "The property '" + name + "' of commitMeta must not be null");
              }
            });
    ImmutableCommitMeta.Builder builder = meta.toBuilder();
    Map<String, List<String>> properties = new LinkedHashMap<>(meta.getAllProperties());
    for (Map.Entry<String, String> header : headers) {
      String name = header.getKey().toLowerCase(Locale.ROOT);
      if (!name.startsWith("nessie-commit-") || header.getValue().isBlank()) {
        continue;
      }
      // Headers arrive with one character for each byte.
      String value = new String(header.getValue().getBytes(ISO_8859_1), UTF_8).strip();
      if (name.equals("nessie-commit-message")) {
        builder.message(value);
      } else if (name.equals("nessie-commit-authors")) {
        builder.addAllAllAuthors(split(value));
      } else if (name.equals("nessie-commit-signedoffby")) {
        builder.addAllAllSignedOffBy(split(value));
      } else if (name.startsWith(PROPERTY) && name.length() > PROPERTY.length()) {
        properties.merge(
            name.substring(PROPERTY.length()),
            List.of(value),
            (earlier, later) -> Stream.concat(earlier.stream(), later.stream()).toList());
      }
    }
    return builder.allProperties(properties).build();
  }

  private static List<String> split(String names) {
    return Stream.of(names.split(",", -1))
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .toList();
  }
}
