package io.refcache.settings;

import static io.refcache.settings.AccessSettings.OIDC;
import static io.refcache.settings.Assignment.flatten;

import io.quarkus.oidc.runtime.OidcConfig;
import io.smallrye.config.ConfigMappings.ConfigClass;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Checks {@code quarkus.oidc} against the names that Quarkus has for its default tenant. Quarkus
 * takes an unknown name for another tenant's or ignores it, and a misspelt {@code true} for false.
 */
final class OidcSettings {
  /** The names that are fixed at build time, which the run-time interface does not list. */
  private static final String FIXED =
      "quarkus_oidc_(enabled|default_token_cache_enabled|health_enabled|devui_.*)";

  private OidcSettings() {}

  static void check(SettingsReader reader) {
    Map<String, String> defaults = new TreeMap<>();
    ConfigClass.configClass(OidcConfig.class)
        .getProperties()
        .forEach(
            (name, value) -> {
              if (!name.startsWith(OIDC + "*")) {
                defaults.put(name.replace("[*]", ""), String.valueOf(value));
              }
            });
    List<String> known = List.copyOf(defaults.keySet());
    for (Assignment one : reader.assignments()) {
      if (!one.isUnder(OIDC) || !reader.isActive(one) || flatten(one.name()).matches(FIXED)) {
        continue;
      }
      String name = known.stream().filter(it -> matches(one, it)).findFirst().orElse(null);
      if (name == null) {
        reader.problem(one, "is not a setting of Refcache" + UnknownNames.suggestion(one, known));
      } else if (String.valueOf(defaults.get(name)).matches("true|false")) {
        reader.parse(
            name, Parsers.matching("(?i)true|false|yes|no|y|n|on|off|1|0", "true or false"));
      } else if (!name.matches(".*(secret|password).*")) {
        reader.parse(one.name(), Function.identity());
      }
    }
  }

  /** A name that ends in * takes any key, and a list may be written with indexes. */
  private static boolean matches(Assignment one, String name) {
    int key = name.indexOf('*');
    return key >= 0
        ? one.isUnder(name.substring(0, key))
        : one.isUnder(name) && one.name().substring(name.length()).matches("([\\[_]\\d+[\\]_])?");
  }
}
