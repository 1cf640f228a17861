package io.refcache.settings;

import static io.refcache.settings.AccessSettings.AUDIENCE;
import static io.refcache.settings.AccessSettings.ISSUER;
import static io.refcache.settings.AccessSettings.OIDC;
import static io.refcache.settings.AccessSettings.RULES;
import static io.refcache.settings.AccessSettings.RULES_ENABLED;
import static io.refcache.settings.AccessSettings.SIGN_IN;
import static io.refcache.settings.Assignment.flatten;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Refuses settings that have a meaning by Quarkus's rules of precedence, but more likely leave
 * sign-in or the rules weaker than their author meant.
 */
final class AccessChecks {
  private static final Logger LOG = Logger.getLogger(AccessChecks.class);
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^:}$]+)}");

  /** Quarkus's own checks never see the tree routes, so these would protect less than they say. */
  private static final List<String> NOT_APPLIED =
      List.of(
          "quarkus.http.auth.permission.",
          "quarkus.oidc.token.header",
          "quarkus.oidc.token.authorization-scheme",
          "quarkus.oidc.token.binding.",
          "mp.jwt.verify.");

  private final SettingsReader reader;
  private final AccessSettings access;
  private final List<Assignment> active;

  private AccessChecks(SettingsReader reader, AccessSettings access) {
    this.reader = reader;
    this.access = access;
    this.active = reader.assignments().stream().filter(reader::isActive).toList();
  }

  static void check(SettingsReader reader, AccessSettings access) {
    var checks = new AccessChecks(reader, access);
    checks.refuseWhatIsNotApplied();
    checks.refuseDisagreement();
    checks.refuseEmptyValues();
    checks.refuseHalves();
    checks.refuseInactiveProfiles();
    if (access.rulesEnabled()) {
      checks.refuseChangedRules();
    }
    OidcSettings.check(reader, access.signIn());
  }

  private void refuseWhatIsNotApplied() {
    String tenant = "quarkus.oidc.tenant-enabled";
    if (access.signIn() && Boolean.FALSE.equals(reader.parse(tenant, Parsers::flag))) {
      reader.problem(tenant, "follows " + SIGN_IN + "; leave it unset");
    }
    for (Assignment one : active) {
      if (NOT_APPLIED.stream().anyMatch(one::isUnder) && !one.value().isEmpty()) {
        reader.problem(one, "is not applied; use bearer tokens and " + RULES + "<id> instead");
      }
    }
    for (String port : List.of("http", "management")) {
      reader.parse(
          "quarkus." + port + ".ssl.client-auth",
          Parsers.matching("(?i)none", "none, because Quarkus fixes it when Refcache is built"));
    }
  }

  /**
   * One source overrides another on purpose. Within one, the second is as likely a slip, unless it
   * closes the door.
   */
  private void refuseDisagreement() {
    Map<List<Object>, Assignment> seen = new HashMap<>();
    for (Assignment one : active) {
      String name = one.isVariable() ? flatten(one.written()) : one.written();
      Assignment other = seen.putIfAbsent(List.of(one.source(), name), one);
      if (other == null || other.value().strip().equals(one.value().strip())) {
        continue;
      }
      boolean turnedOn =
          (one.isFor(SIGN_IN) && access.signIn())
              || (one.isFor(RULES_ENABLED) && access.rulesEnabled());
      if (!turnedOn && (one.isUnder("nessie.server.auth") || one.isUnder(OIDC))) {
        reader.problem(one, "disagrees with " + other.label() + "; keep one of them");
      } else if (flatten(one.name()).matches("(nessie|refcache|quarkus)_.*")) {
        LOG.warnf("Ignoring %s, which disagrees with %s", one.label(), other.label());
      }
    }
  }

  /** An empty value is what is left of a variable that a shell or a template did not know. */
  private void refuseEmptyValues() {
    for (String name : List.of(SIGN_IN, RULES_ENABLED)) {
      if (reader.isEmpty(name)) {
        reader.problem(name, "is empty; write true or false");
      }
    }
  }

  private void refuseHalves() {
    if (access.hasIssuer()) {
      requireAudience();
      if (Stream.of(ISSUER, OIDC + "public-key", OIDC + "certificate-chain.trust-store-file")
          .allMatch(name -> reader.written(name).isBlank())) {
        reader.problem(
            AUDIENCE, "needs " + ISSUER + ". For sign-in with keys alone, leave out both");
      }
    } else if (reader.lookUp(SIGN_IN) == null && !reader.written(ISSUER).isBlank()) {
      reader.problem(
          ISSUER, "has no effect, so nobody would sign in; write " + SIGN_IN + "=true, or =false");
    }
    // A switch that is on in one place may be overridden on purpose in another.
    if (!access.rules().isEmpty()
        && active.stream().noneMatch(one -> one.isFor(RULES_ENABLED) && !isOff(one))) {
      reader.problem(
          RULES_ENABLED,
          "is not on, so the rules would not apply; write "
              + RULES_ENABLED
              + "=true, or remove the rules");
    }
  }

  private void requireAudience() {
    reader.parse(AUDIENCE, Function.identity());
    boolean given =
        Stream.of(AUDIENCE, AUDIENCE + "[0]")
            .map(reader::lookUp)
            .anyMatch(list -> list != null && !Parsers.list(list).isEmpty());
    if (!given) {
      reader.problem(
          AUDIENCE,
          (reader.isEmpty(AUDIENCE) ? "is empty" : "is not set")
              + ", so tokens for the issuer's other services would pass; write the audience, as in "
              + AUDIENCE
              + "=refcache, or any");
    }
  }

  private void refuseChangedRules() {
    for (String name : reader.namesUnder(RULES)) {
      String written = reader.written(name);
      List<Assignment> texts =
          active.stream().filter(one -> one.isFor(name) && !one.value().isBlank()).toList();
      // An empty value may take back a rule from another source.
      if (reader.isEmpty(name) && texts.isEmpty()) {
        reader.problem(name, "is empty; write a rule, or remove it");
      } else if (texts.stream().map(one -> one.value().strip()).distinct().count() > 1) {
        reader.problem(
            name,
            "has several texts, so removing one would put another in force; keep one of "
                + texts.stream().map(Assignment::label).toList());
      } else if (written.contains("$$") || written.contains("\\$")) {
        reader.problem(
            name,
            "has $$ or \\$, which would be read as $; write one $, or [$] in a regular expression");
      }
      REFERENCE
          .matcher(written)
          .results()
          .map(reference -> reference.group(1))
          .filter(reader::isEmpty)
          .forEach(empty -> reader.problem(name, "refers to " + empty + ", which is empty"));
    }
  }

  private void refuseInactiveProfiles() {
    List<String> profiles = reader.profiles();
    // Whoever chose another profile than the default, and gave it settings, knows which is active.
    boolean chosen =
        !profiles.contains("prod")
            && (profiles.contains("dev")
                || profiles.contains("test")
                || active.stream().anyMatch(one -> !one.profiles().isEmpty()));
    for (Assignment one : reader.assignments()) {
      if (!chosen && !reader.isActive(one) && wouldRestrict(one)) {
        reader.problem(
            one,
            "is for a profile that is not active; set quarkus.profile, or say what holds for "
                + String.join(",", profiles));
      }
    }
  }

  private boolean wouldRestrict(Assignment one) {
    Predicate<String> isAlone =
        name -> one.isUnder(name) && active.stream().noneMatch(other -> other.isUnder(name));
    return ((isAlone.test(SIGN_IN) || isAlone.test(RULES_ENABLED)) && !isOff(one))
        || (access.signIn()
            && (isAlone.test(AUDIENCE) || isAlone.test(OIDC + "token.required-claims.")));
  }

  private boolean isOff(Assignment one) {
    // Only the value that wins has its references looked up.
    String text = one.value().contains("${") ? reader.lookUp(one.name()) : one.value();
    return text != null && text.strip().matches("(?i)false|no|off|0");
  }
}
