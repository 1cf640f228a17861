package io.refcache.access;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import io.refcache.settings.AccessSettings;
import io.refcache.settings.Admissions;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The access rules of a running node. */
public final class RulesInForce {
  private static final Set<String> OPERATIONS =
      Stream.of(Permission.values()).map(Enum::name).collect(toSet());

  private final AccessSettings first;
  private volatile @Nullable Rules rules;

  /** Compiles the rules. */
  public RulesInForce(AccessSettings settings) {
    Rules compiled = settings.rulesEnabled() ? new Rules(settings.rules(), OPERATIONS) : null;
    if (compiled != null) {
      compiled.failOnProblems();
    }
    first = settings;
    rules = compiled;
  }

  /** Null while they are off. */
  @Nullable Rules get() {
    return rules;
  }

  /**
   * Puts changed rules in force, and says whether there were any. Blocks while it compiles them.
   *
   * @throws RuntimeException if not all could be taken; those that are gone have ended even so
   */
  public boolean renew(Admissions written) {
    Rules old = rules;
    AccessSettings access = written.access();
    boolean sameSwitches =
        access.rulesEnabled() == first.rulesEnabled() && access.signIn() == first.signIn();
    boolean changed = false;
    // Whoever turns the rules off means to take no right away.
    if (old != null && (access.limitsCallers() || !written.accessIsSound())) {
      // A damaged rule may compile, and allow more than was meant.
      Map<String, String> wanted =
          written.accessIsSound() && sameSwitches
              ? access.rules()
              : Maps.filterValues(access.rules(), old.texts()::contains);
      changed = replace(old, wanted);
    }
    checkArgument(written.accessIsSound(), "their settings are wrong, so none is added");
    checkArgument(sameSwitches, "turning sign-in or the rules on or off takes a restart");
    return changed;
  }

  private boolean replace(Rules old, Map<String, String> expressions) {
    // Not by their names, which hold line numbers.
    if (old.texts().equals(Set.copyOf(expressions.values()))) {
      return false;
    }
    var compiled = new Rules(expressions, OPERATIONS);
    if (!compiled.texts().equals(old.texts())) {
      rules = compiled;
    }
    compiled.failOnProblems();
    return true;
  }
}
