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

  static void check(SettingsReader reader, boolean signIn) {
    List<Assignment> given =
        reader.assignments().stream().filter(one -> one.isUnder(OIDC)).toList();
    if (!signIn) {
      given.forEach(reader::claim);
      return;
    }
    Map<String, String> defaults = new TreeMap<>();
    ConfigClass.configClass(OidcConfig.class)
        .getProperties()
        .forEach(
            (name, value) -> {
              if (!name.startsWith(OIDC + "*")) {
                defaults.put(name.replace("[*]", ""), String.valueOf(value));
              }
            });
    reader.otherNames().addAll(defaults.keySet());
    for (Assignment one : given) {
      String name =
          defaults.keySet().stream().filter(it -> matches(one, it)).findFirst().orElse(null);
      boolean unread = !reader.isActive(one) || flatten(one.name()).matches(FIXED);
      if (unread || name != null) {
        reader.claim(one);
      }
      if (unread || name == null) {
        continue;
      }
      if (String.valueOf(defaults.get(name)).matches("true|false")) {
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
