package io.refcache.settings;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Refuses at the start what STS would refuse at each call. Other stores have fewer limits. */
final class RoleChecks {
  private static final Duration SHORTEST = Duration.ofMinutes(15);
  private static final Duration LONGEST_ON_AMAZON = Duration.ofHours(12);

  private RoleChecks() {}

  /** {@code problems} takes an option, and what is wrong with it. */
  static void check(Map<String, String> options, BiConsumer<String, String> problems) {
    boolean amazon = WarehouseSettings.isAmazons(WarehouseSettings.stsEndpoint(options));
    for (String role : List.of("client-iam.", "server-iam.")) {
      Duration duration = Duration.parse(options.getOrDefault(role + "session-duration", "PT1H"));
      if (duration.compareTo(SHORTEST) < 0
          || (amazon && duration.compareTo(LONGEST_ON_AMAZON) > 0)) {
        problems.accept(role + "session-duration", "STS takes from PT15M to PT12H");
      }
      String arn = options.get(role + "assume-role");
      if (amazon
          && (arn == null
              ? "true".equals(options.get(role + "enabled"))
              : !arn.matches("arn:[\\w-]+:iam::\\d{12}:role/.+"))) {
        problems.accept(
            role + "assume-role", "STS needs a role such as arn:aws:iam::123456789012:role/lake");
      }
      if (amazon
          && !options
              .getOrDefault(role + "role-session-name", "unset")
              .matches("[\\w+=,.@-]{2,64}")) {
        problems.accept(
            role + "role-session-name", "STS takes 2 to 64 letters, digits and _+=,.@-");
      }
      if (amazon
          && !options
              .getOrDefault(role + "external-id", "unset")
              .matches("[\\w+=,.@:/-]{2,1224}")) {
        problems.accept(role + "external-id", "STS takes 2 to 1,224 letters, digits and _+=,.@:/-");
      }
    }
  }
}
