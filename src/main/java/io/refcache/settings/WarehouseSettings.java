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
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One warehouse, with the options of its bucket.
 *
 * @param options by Nessie's names, such as {@code access-key.secret}, checked and with secrets
 *     looked up
 * @param defaults for clients, which their own settings override
 * @param overrides for clients, which override their own settings
 */
public record WarehouseSettings(
    String name,
    String location,
    Map<String, String> options,
    Map<String, String> defaults,
    Map<String, String> overrides) {
  private static final String SECRET = "urn:nessie-secret:quarkus:";
  private static final Pattern CREDENTIAL = Pattern.compile(".*[.](name|secret|key|token)");
  private static final List<String> SELECTORS = List.of("name", "authority", "path-prefix");

  /** They may deny what Refcache's own policy allows. */
  private static final List<String> POLICIES =
      List.of("client-iam.policy", "client-iam.statements", "client-iam.statements[0]");

  public @Nullable String option(String option) {
    return options.get(option);
  }

  public boolean flag(String option, boolean unset) {
    return options.containsKey(option) ? Parsers.flag(options.get(option)) : unset;
  }

  /** Whether the store is Amazon's S3, perhaps through an endpoint in a private network. */
  public boolean isOnAmazon() {
    return isAmazons(option("endpoint"));
  }

  /** Null for Amazon's usual one. */
  public @Nullable String stsEndpoint() {
    return stsEndpoint(options);
  }

  /** Other stores serve STS at their own endpoint. */
  static @Nullable String stsEndpoint(Map<String, String> options) {
    String endpoint = options.get("endpoint");
    return options.getOrDefault("sts-endpoint", isAmazons(endpoint) ? null : endpoint);
  }

  static boolean isAmazons(@Nullable String endpoint) {
    return endpoint == null
        || URI.create(endpoint).getHost().matches("(?i).*\\.amazonaws\\.com(\\.cn)?");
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
    StorageKind kind = StorageKind.of(location).orElseThrow();
    return new WarehouseSettings(
        name,
        location,
        kind == StorageKind.LOCAL ? Map.of() : options(values, kind, location),
        defaults,
        overrides);
  }

  /** Defaults need no warehouse to apply to. */
  static void knowDefaults(CatalogValues values) {
    values.under("iceberg-config-defaults.");
    values.under("iceberg-config-overrides.");
    for (StorageKind kind : List.of(StorageKind.S3, StorageKind.GCS, StorageKind.ADLS)) {
      know(values, kind, kind.defaultsPrefix());
    }
  }

  private static void know(CatalogValues values, StorageKind kind, String prefix) {
    Stream.of(kind.options(), POLICIES)
        .flatMap(List::stream)
        .forEach(option -> values.know(prefix + option));
    values.under(prefix + "client-iam.statements");
  }

  boolean isKnownAs(String nameOrLocation) {
    return CatalogSettings.isSameName(name, nameOrLocation)
        || LocationSyntax.canonical(location).equals(LocationSyntax.canonical(nameOrLocation));
  }

  private static Map<String, String> options(
      CatalogValues values, StorageKind kind, String location) {
    Map<String, String> options = new HashMap<>();
    List<String> prefixes =
        Stream.concat(Stream.of(kind.defaultsPrefix()), bucketOf(values, kind, location).stream())
            .toList();
    for (String prefix : prefixes) {
      for (String option : kind.options()) {
        Map<String, String> read =
            isSecret(option)
                ? given(option, values.peek(prefix + option))
                : values.get(prefix + option, value -> resolve(values, kind, option, value));
        options.putAll(requireNonNullElse(read, Map.of()));
      }
    }
    for (String prefix : prefixes) {
      for (String policy : POLICIES) {
        if (("true".equals(options.get("client-iam.enabled"))
                || options.containsKey("client-iam.assume-role"))
            && values.peek(prefix + policy) != null) {
          values.problem(
              prefix + policy, "cannot be applied; move it into the role, and remove it");
        }
      }
    }
    for (String pair : List.of("access-key", "account")) {
      if (options.containsKey(pair + ".name") != options.containsKey(pair + ".secret")) {
        values.problem(prefixes.get(prefixes.size() - 1) + pair, "needs both .name and .secret");
      }
    }
    RoleChecks.check(
        options,
        (option, problem) ->
            values.problem(
                prefixes.stream()
                        .filter(prefix -> values.peek(prefix + option) != null)
                        .reduce((general, special) -> special)
                        .orElse(prefixes.get(prefixes.size() - 1))
                    + option,
                problem));
    return Map.copyOf(options);
  }

  /** Such a value is taken as written, and no message quotes it. */
  private static boolean isSecret(String option) {
    return CREDENTIAL.matcher(option).matches() && !option.endsWith(".name");
  }

  private static Map<String, String> given(String option, @Nullable String value) {
    return value == null ? Map.of() : Map.of(option, value);
  }

  /** The prefix of the bucket's settings. Of several for one bucket, the longest path wins. */
  private static Optional<String> bucketOf(
      CatalogValues values, StorageKind kind, String location) {
    String[] parts = (location + "/").replaceFirst("^\\w+:/*", "").split("/", 2);
    List<String> endings =
        Stream.of(SELECTORS, kind.options(), POLICIES)
            .flatMap(List::stream)
            .map(option -> "." + option)
            .toList();
    // So that a misspelt bucket is told the right name.
    know(values, kind, kind.bucketPrefix() + parts[0].replaceFirst("@.*", "") + ".");
    Map<String, Integer> matches = new HashMap<>();
    for (String word : values.wordsBetween(kind.bucketPrefix(), endings)) {
      String prefix = kind.bucketPrefix() + word + ".";
      String bucket =
          Stream.of(values.peek(prefix + "authority"), values.peek(prefix + "name"), word)
              .filter(Objects::nonNull)
              .findFirst()
              .orElseThrow();
      String path =
          requireNonNullElse(values.peek(prefix + "path-prefix"), "").replaceAll("^/|/$", "");
      boolean named =
          Stream.of(parts[0], parts[0].replaceFirst("@.*", ""))
              .anyMatch(each -> flatten(each).equals(flatten(bucket)));
      if (named && (path.isEmpty() || parts[1].startsWith(path + "/"))) {
        matches.put(prefix, path.length());
        SELECTORS.forEach(selector -> values.get(prefix + selector, Function.identity()));
        know(values, kind, prefix);
      }
    }
    return matches.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
  }

  /** The option with its value or, if that refers to a secret, the secret's parts. */
  private static Map<String, String> resolve(
      CatalogValues values, StorageKind kind, String option, String value) {
    List<String> parts =
        kind.options().stream().filter(part -> part.startsWith(option + ".")).toList();
    if (parts.isEmpty()) {
      return Map.of(option, checked(kind, option, value));
    } else if (!value.startsWith(SECRET)) {
      throw new IllegalArgumentException(
          "expected " + SECRET + "<name>; Refcache has no other source of secrets");
    }
    Map<String, String> secrets = new HashMap<>();
    for (String part : parts) {
      String setting = value.substring(SECRET.length()) + part.substring(option.length());
      String secret = values.secret(setting);
      if (secret == null) {
        throw new IllegalArgumentException(setting + " is not set");
      }
      secrets.put(part, secret);
    }
    return secrets;
  }

  private static String checked(StorageKind kind, String option, String value) {
    if (option.endsWith("endpoint") || option.endsWith("host")) {
      if (!value.matches("https?://[^\\s/]+\\S*") || URI.create(value).getHost() == null) {
        throw Parsers.expected("a URL such as http://host:9000, with no _ in the host", value);
      }
    } else if (option.endsWith("enabled") || option.equals("path-style-access")) {
      return String.valueOf(Parsers.flag(value));
    } else if (option.equals("region")) {
      return Parsers.matching("[\\w.-]+", "a region such as eu-west-1").apply(value);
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
