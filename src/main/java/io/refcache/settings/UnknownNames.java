package io.refcache.settings;

import static io.refcache.settings.AccessSettings.RULES;

import io.smallrye.config.EnvConfigSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.jboss.logging.Logger;

/** Finds settings that nothing reads, which would otherwise leave a default in force unnoticed. */
final class UnknownNames {
  private static final Logger LOG = Logger.getLogger(UnknownNames.class);

  /** Every name under these is one of ours, or a mistake. */
  private static final Pattern OWNED =
      Pattern.compile(
          "(refcache|nessie_version_store_persist|nessie_server_authorization|quarkus_datasource)_.*");

  /** Variables that Kubernetes makes for each service of the namespace. */
  private static final Pattern SERVICE_LINK =
      Pattern.compile(".*_(service_host|service_port(_.*)?|port(_\\d+_.*)?)");

  /** {@code %prod.} or, in a variable, {@code _PROD_}. */
  private static final Pattern PROFILE = Pattern.compile("^(%[^.]+\\.|_[^_]+_)");

  private static final Comparator<String> AS_SPELT_FIRST =
      Comparator.comparing((String name) -> name.startsWith("%")).thenComparing(name -> name);

  private static final int MOST_TYPING_ERRORS = 2;

  private final SettingsReader reader;
  private final List<String> known = new ArrayList<>();

  private UnknownNames(SettingsReader reader) {
    this.reader = reader;
    reader.declarations().forEach(declaration -> known.add(declaration.name()));
  }

  /** To be called after every setting was read. */
  static void check(SettingsReader reader) {
    var names = new UnknownNames(reader);
    for (ConfigSource source : reader.config().getConfigSources()) {
      boolean environment = source instanceof EnvConfigSource;
      // A variable is listed twice: as it is spelt, which sorts first, and with dots.
      var seen = new TreeSet<String>();
      for (String name : source.getPropertyNames().stream().sorted(AS_SPELT_FIRST).toList()) {
        if (!environment || seen.add(flatten(name))) {
          names.check(name, environment);
        }
      }
    }
  }

  private void check(String written, boolean environment) {
    String name = PROFILE.matcher(written).replaceFirst("");
    String flat = flatten(name);
    if (isAmong(known.stream(), name, environment)
        || isAmong(NessieSettings.REPLACED.keySet().stream(), name, environment)
        || (environment ? flat.startsWith(flatten(RULES)) : name.startsWith(RULES))
        || (environment && SERVICE_LINK.matcher(flat).matches())) {
      return;
    }
    boolean ignored = isAmong(NessieSettings.IGNORED.stream(), name, environment);
    Optional<String> meant = nearest(flat);
    if (!ignored && (meant.isPresent() || OWNED.matcher(flat).matches())) {
      reader.problem(
          written,
          "is not a setting of Refcache"
              + meant
                  .map(near -> environment ? flatten(near).toUpperCase(Locale.ROOT) : near)
                  .map(near -> "; did you mean " + near + "?")
                  .orElse(""));
    } else if (flat.startsWith("nessie_")) {
      LOG.warnf("Ignoring %s, which means nothing to Refcache", written);
    }
  }

  private static boolean isAmong(Stream<String> names, String name, boolean environment) {
    return environment
        ? names.map(UnknownNames::flatten).anyMatch(flatten(name)::equals)
        : names.anyMatch(name::equals);
  }

  private Optional<String> nearest(String flat) {
    return known.stream()
        .filter(name -> Math.abs(name.length() - flat.length()) <= MOST_TYPING_ERRORS)
        .filter(name -> distance(flatten(name), flat) <= MOST_TYPING_ERRORS)
        .min(Comparator.comparingInt(name -> distance(flatten(name), flat)));
  }

  /** The spelling that a property and its environment variable share. */
  private static String flatten(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
  }

  /** Levenshtein's. */
  private static int distance(String one, String other) {
    int[] previous = new int[other.length() + 1];
    Arrays.setAll(previous, j -> j);
    for (int i = 1; i <= one.length(); i++) {
      int[] current = new int[other.length() + 1];
      current[0] = i;
      for (int j = 1; j <= other.length(); j++) {
        int replace = previous[j - 1] + (one.charAt(i - 1) == other.charAt(j - 1) ? 0 : 1);
        current[j] = Math.min(replace, Math.min(previous[j], current[j - 1]) + 1);
      }
      previous = current;
    }
    return previous[other.length()];
  }
}
