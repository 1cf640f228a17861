package io.refcache.settings;

import static io.refcache.settings.AccessSettings.AUDIENCE;
import static io.refcache.settings.AccessSettings.OIDC;
import static io.refcache.settings.AccessSettings.RULES;
import static io.refcache.settings.Assignment.flatten;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Finds settings that nothing reads, which would otherwise leave a default in force unnoticed. */
final class UnknownNames {
  private static final Logger LOG = Logger.getLogger(UnknownNames.class);

  /** Every name under these is one of ours, or a mistake. */
  private static final Pattern OWNED =
      Pattern.compile(
          "(refcache|nessie_(version_store_persist|server_authorization|catalog)|quarkus_(datasource|oidc))_.*");

  /** Any other name in a properties file is the operator's own, or the rest of a broken line. */
  private static final Pattern OF_A_LIBRARY =
      Pattern.compile("(nessie|refcache|quarkus|smallrye|mp)\\..+|config_ordinal");

  /** Variables that Kubernetes makes for each service of the namespace. */
  private static final Pattern SERVICE_LINK =
      Pattern.compile(".*_(service_host|service_port(_.*)?|port(_\\d+_.*)?)");

  /**
   * Whatever looks like a switch or a rule. Nessie's clients have variables of their own under
   * NESSIE_AUTHENTICATION, and its catalog has settings for signing in to storage.
   */
  private static final Pattern ABOUT_ACCESS =
      Pattern.compile(
          "nessie_(?!catalog_|server_authentication_anonymous_path_prefixes)"
              + "(server_(auth|oidc|rules?_).*|(.*_)?auth[a-z]*_+(enabled?|rules?_.*))");

  /** What a variable's name keeps of a byte-order mark, "export ", a quote or -D before it. */
  private static final Pattern AFTER_JUNK =
      Pattern.compile("(?is)(.*\\P{Graph}|[\"']|-D)(nessie|refcache|quarkus)[._].*");

  /** Quarkus's settings whose loss would let more callers in. */
  private static final List<String> GUARDED =
      List.of(AUDIENCE, "quarkus.config.locations", "quarkus.profile");

  /** The commands that talk to a server read these, and one shell may run both. */
  private static final Set<String> FOR_COMMANDS =
      Set.of(
          "REFCACHE_URL",
          "REFCACHE_TOKEN",
          "REFCACHE_ISSUER",
          "REFCACHE_CLIENT_ID",
          "REFCACHE_CLIENT_SECRET",
          "REFCACHE_SCOPE");

  private static final int MOST_TYPING_ERRORS = 2;

  private UnknownNames() {}

  /** To be called after every setting was read. */
  static void check(SettingsReader reader) {
    check(reader, one -> true);
  }

  /** Checks just what may have cut a rule short, or weakened sign-in. */
  static void checkAccess(SettingsReader reader) {
    check(reader, one -> isStray(one, reader) || one.isUnder(OIDC));
  }

  private static void check(SettingsReader reader, Predicate<Assignment> scope) {
    List<String> known = new ArrayList<>(GUARDED);
    reader.declarations().forEach(declaration -> known.add(declaration.name()));
    List<String> near = Stream.concat(known.stream(), reader.otherNames().stream()).toList();
    for (Assignment one : reader.assignments()) {
      String flat = flatten(one.name());
      if (!scope.test(one)
          || reader.isClaimed(one)
          || one.isBuiltIn()
          || known.stream().anyMatch(one::isFor)
          || NessieSettings.REPLACED.keySet().stream().anyMatch(one::isFor)
          || FOR_COMMANDS.contains(one.name())
          || one.isUnder(RULES)
          || (one.isVariable()
              && SERVICE_LINK.matcher(flat).matches()
              && !one.isUnder(CatalogValues.ROOT))) {
        continue;
      }
      String suggestion = suggestion(one, near);
      boolean mistaken =
          !suggestion.isEmpty()
              || OWNED.matcher(flat).matches()
              || ABOUT_ACCESS.matcher(flat).matches()
              || AFTER_JUNK.matcher(one.name()).matches();
      if (mistaken
          && !NessieSettings.isIgnored(one)
          && !one.place().isEmpty()
          && one.value().isEmpty()
          && suggestion.isEmpty()) {
        reader.problemOfTheLine(one, "is not a setting of Refcache in the form name=value");
      } else if (mistaken && !NessieSettings.isIgnored(one)) {
        reader.problem(
            one,
            "is not a setting of Refcache"
                + (suggestion.isEmpty() ? CatalogValues.hint(flat) : suggestion));
      } else if (isStray(one, reader)) {
        reader.problemOfTheLine(
            one,
            "is neither a setting nor referred to by one; start a comment with #, and end a line that goes on with \\");
      } else if (flat.startsWith("nessie_")) {
        LOG.warnf("Ignoring %s, which means nothing to Refcache", one.label());
      }
    }
  }

  private static boolean isStray(Assignment one, SettingsReader reader) {
    if (one.isVariable() || one.place().isEmpty() || OF_A_LIBRARY.matcher(one.name()).matches()) {
      return false;
    }
    // A reference to one of Nessie's secrets stands for the names below it too.
    String secret = "urn:nessie-secret:quarkus:" + one.name().replaceFirst("\\.[^.]*$", "");
    return reader.assignments().stream()
        .map(Assignment::value)
        .noneMatch(
            value ->
                value.contains("${" + one.name() + "}")
                    || value.contains("${" + one.name() + ":")
                    || value.strip().equals(secret)
                    || value.strip().equals("urn:nessie-secret:quarkus:" + one.name()));
  }

  /** The end of a message, with the name that was probably meant; empty if none is near. */
  private static String suggestion(Assignment one, List<String> known) {
    String flat = flatten(one.name());
    return known.stream()
        .filter(name -> typingErrors(name, flat) <= MOST_TYPING_ERRORS)
        .min(Comparator.comparingInt(name -> typingErrors(name, flat)))
        .map(near -> one.isVariable() ? asVariable(near) : near)
        .map(near -> "; did you mean " + near + "?")
        .orElse("");
  }

  static String asVariable(String name) {
    return name.replaceAll("[.-]", "_").toUpperCase(Locale.ROOT);
  }

  /** Of a name that ends in an id, only what comes before the id is compared. */
  private static int typingErrors(String name, String flat) {
    String fixed = name.replace("<id>", "");
    String typed =
        fixed.equals(name) ? flat : flat.substring(0, Math.min(flat.length(), fixed.length()));
    int lengths = Math.abs(fixed.length() - typed.length());
    return lengths > MOST_TYPING_ERRORS ? lengths : distance(flatten(fixed), typed);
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
