package io.refcache.settings;

import static io.refcache.settings.Assignment.flatten;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * One warehouse, with the options of its bucket.
 *
 * @param options by Nessie's names, such as {@code access-key.secret}, checked and with secrets
 *     looked up
 * @param defaults for clients, which their own settings override
 * @param overrides for clients, which override their own settings
 * @param problem why it cannot be used; null if it can
 */
public record WarehouseSettings(
    String name,
    String location,
    Map<String, String> options,
    Map<String, String> defaults,
    Map<String, String> overrides,
    @Nullable String problem) {
  private static final Logger LOG = Logger.getLogger(WarehouseSettings.class);
  private static final String SECRET = "urn:nessie-secret:quarkus:";
  private static final Pattern CREDENTIAL = Pattern.compile(".*[.](name|secret|key|token)");
  private static final List<String> SELECTORS = List.of("name", "authority", "path-prefix");

  public @Nullable String option(String option) {
    return options.get(option);
  }

  public boolean flag(String option, boolean unset) {
    return options.containsKey(option) ? Parsers.flag(options.get(option)) : unset;
  }

  public Map<String, String> credentials() {
    return Maps.filterKeys(options, CREDENTIAL.asMatchPredicate()::test);
  }

  /** Whether the two lead to one place in one way, with the same kinds of credentials. */
  public boolean isSameButForCredentials(WarehouseSettings other) {
    return location.equals(other.location)
        && options.keySet().equals(other.options.keySet())
        && credentials()
            .keySet()
            .containsAll(Maps.difference(options, other.options).entriesDiffering().keySet());
  }

  static WarehouseSettings read(CatalogValues values, String name, String location) {
    String own = "warehouses." + name + ".";
    Map<String, String> defaults = values.under("iceberg-config-defaults.");
    defaults.putAll(values.under(own + "iceberg-config-defaults."));
    Map<String, String> overrides = values.under("iceberg-config-overrides.");
    overrides.putAll(values.under(own + "iceberg-config-overrides."));
    try {
      StorageKind kind =
          StorageKind.of(location)
              .orElseThrow(
                  () ->
                      Parsers.expected(
                          "a location that starts with /, file:, s3://, gs:// or abfss://",
                          location));
      return new WarehouseSettings(
          name,
          location,
          kind == StorageKind.LOCAL ? Map.of() : options(values, kind, location),
          defaults,
          overrides,
          null);
    } catch (IllegalArgumentException e) {
      String problem = "The warehouse '" + name + "' cannot be used: " + e.getMessage();
      LOG.warn(problem);
      return new WarehouseSettings(name, location, Map.of(), defaults, overrides, problem);
    }
  }

  private static Map<String, String> options(
      CatalogValues values, StorageKind kind, String location) {
    Map<String, String> options = new HashMap<>();
    List<String> prefixes =
        Stream.concat(Stream.of(kind.defaultsPrefix()), bucketOf(values, kind, location).stream())
            .toList();
    for (String prefix : prefixes) {
      for (String option : kind.options()) {
        String value = values.get(prefix + option);
        if (value != null) {
          try {
            add(values, kind, option, value, options);
          } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                CatalogValues.ROOT + prefix + option + ": " + e.getMessage());
          }
        }
      }
    }
    for (String prefix : prefixes) {
      // They may deny what Refcache's own policy allows.
      if (values.get(prefix + "client-iam.policy") != null
          || !values.under(prefix + "client-iam.statements").isEmpty()
          || values.get(prefix + "client-iam.statements") != null) {
        LOG.warnf(
            "No credentials are vended for %s, because Refcache cannot apply %s%sclient-iam.policy or statements. Move them into the role.",
            location, CatalogValues.ROOT, prefix);
        options.remove("client-iam.enabled");
      }
    }
    return Map.copyOf(options);
  }

  /** The prefix of the bucket's settings. Of several for one bucket, the longest path wins. */
  private static Optional<String> bucketOf(
      CatalogValues values, StorageKind kind, String location) {
    String[] parts = (location + "/").replaceFirst("^\\w+:/*", "").split("/", 2);
    List<String> endings =
        Stream.of(
                SELECTORS,
                kind.options(),
                List.of("client-iam.policy", "client-iam.statements", "client-iam.statements[0]"))
            .flatMap(List::stream)
            .map(option -> "." + option)
            .toList();
    Map<String, Integer> matches = new HashMap<>();
    for (String word : values.wordsBetween(kind.bucketPrefix(), endings)) {
      String prefix = kind.bucketPrefix() + word + ".";
      String bucket =
          Stream.of(values.get(prefix + "authority"), values.get(prefix + "name"), word)
              .filter(Objects::nonNull)
              .findFirst()
              .orElseThrow();
      String path =
          requireNonNullElse(values.get(prefix + "path-prefix"), "").replaceAll("^/|/$", "");
      boolean named =
          Stream.of(parts[0], parts[0].replaceFirst("@.*", ""))
              .anyMatch(each -> flatten(each).equals(flatten(bucket)));
      if (named && (path.isEmpty() || parts[1].startsWith(path + "/"))) {
        matches.put(prefix, path.length());
      }
    }
    return matches.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
  }

  private static void add(
      CatalogValues values,
      StorageKind kind,
      String option,
      String value,
      Map<String, String> options) {
    List<String> parts =
        kind.options().stream().filter(part -> part.startsWith(option + ".")).toList();
    if (parts.isEmpty()) {
      options.put(option, checked(kind, option, value));
    } else if (!value.startsWith(SECRET)) {
      throw new IllegalArgumentException(
          "expected " + SECRET + "<name>; Refcache has no other source of secrets");
    }
    for (String part : parts) {
      String setting = value.substring(SECRET.length()) + part.substring(option.length());
      String secret = values.secret(setting);
      if (secret == null) {
        throw new IllegalArgumentException(setting + " is not set");
      }
      options.put(part, secret);
    }
  }

  private static String checked(StorageKind kind, String option, String value) {
    if (option.endsWith("endpoint") || option.endsWith("host")) {
      if (!value.matches("https?://[^\\s/]+\\S*") || URI.create(value).getHost() == null) {
        throw Parsers.expected("a URL such as http://host:9000, with no _ in the host", value);
      }
    } else if (option.endsWith("enabled") || option.equals("path-style-access")) {
      return String.valueOf(Parsers.flag(value));
    } else if (option.endsWith("duration")) {
      return Parsers.duration(value).toString();
    } else if (option.equals("access-point")) {
      throw new IllegalArgumentException(
          "access points are not supported; use the access point's alias as the bucket");
    } else if (option.equals("auth-type")) {
      String types =
          switch (kind) {
            case GCS -> "NONE|USER|SERVICE_ACCOUNT|ACCESS_TOKEN|APPLICATION_DEFAULT";
            case ADLS -> "STORAGE_SHARED_KEY|SAS_TOKEN|APPLICATION_DEFAULT";
            default -> "STATIC|APPLICATION_GLOBAL";
          };
      return Parsers.matching(types, types.replace("|", " or "))
          .apply(value.toUpperCase(Locale.ROOT).replace('-', '_'));
    }
    return value;
  }

  /** Without the options, which hold secrets. */
  @Override
  public String toString() {
    return name + " at " + location;
  }
}
