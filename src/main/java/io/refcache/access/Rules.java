package io.refcache.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.model.Hash;
import io.refcache.settings.SettingsException;
import io.refcache.support.cel.CelFailures;
import io.refcache.support.telemetry.RateLimitedLog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.projectnessie.cel.common.types.BoolT;

/**
 * The access rules. Something is allowed if any of them is true of it. Each means the same whatever
 * the others say, so fewer rules never allow more.
 */
public final class Rules {
  private static final Logger LOG = Logger.getLogger(Rules.class);
  private static final RateLimitedLog WARNINGS = new RateLimitedLog(Rules.class);

  /** Part of every view. Raise it whenever the same rules come to allow or show something else. */
  private static final int MEANING = 2;

  /** Refcache's own permissions. A rule that was written without one in mind must not grant it. */
  private static final Set<String> ONLY_BY_NAME =
      Set.of(
          Permission.REGISTER_TABLE.name(),
          Permission.MERGE_INTO_REFERENCE.name(),
          Permission.MANAGE_ACCESS.name());

  /** They are asked with an empty ref and path, of which {@code ref != 'main'} is true. */
  private static final Set<String> ON_THE_REPOSITORY =
      Set.of(Permission.READ_REPOSITORY_CONFIG.name(), Permission.UPDATE_REPOSITORY_CONFIG.name());

  private record Rule(String name, RuleCompiler.Compiled compiled) {
    boolean canGrant(String operation) {
      boolean mustName =
          ONLY_BY_NAME.contains(operation)
              || (ON_THE_REPOSITORY.contains(operation)
                  && Stream.of("ref", "path", "contentType").anyMatch(this::reads));
      return !mustName || compiled.operations().contains(operation);
    }

    boolean reads(String variable) {
      return compiled.variables().contains(variable);
    }
  }

  private final List<Rule> rules = new ArrayList<>();
  private final Set<String> texts = new TreeSet<>();
  private final List<String> problems = new ArrayList<>();
  private final boolean readName;
  private final boolean readRoles;
  private final boolean readRef;
  private final String digest;

  /**
   * Compiles the rules, and leaves out those that are wrong. See {@link #failOnProblems}.
   *
   * @param expressions by what messages call them
   * @param operations the values of {@code op}
   */
  public Rules(Map<String, String> expressions, Set<String> operations) {
    var compiler = new RuleCompiler(operations);
    expressions.forEach(
        (name, expression) -> {
          try {
            rules.add(new Rule(name, compiler.compile(expression)));
            texts.add(expression);
          } catch (RuntimeException e) {
            problems.add(name + ": " + e.getMessage());
          }
        });
    readName = rules.stream().anyMatch(rule -> rule.reads("role"));
    readRoles = rules.stream().anyMatch(rule -> rule.reads("roles"));
    readRef = rules.stream().anyMatch(rule -> rule.reads("ref"));
    digest = digest(texts);
  }

  /** Throws a {@link SettingsException} that names every rule that was left out. */
  void failOnProblems() {
    if (!problems.isEmpty()) {
      throw new SettingsException(problems);
    }
  }

  /** Those of the rules in force. */
  Set<String> texts() {
    return texts;
  }

  public boolean allow(Identity who, Question question) {
    return allowing(who, question) != null;
  }

  /** What messages call the first rule that is true, or null. */
  @Nullable String allowing(Identity who, Question question) {
    Map<String, Object> variables =
        Map.of(
            "op", question.operation(),
            "role", who.name(),
            "roles", who.roles(),
            "ref", question.ref(),
            "path", question.path(),
            "contentType", question.contentType(),
            "actions", List.of(),
            "api",
                Map.of("apiName", question.api().name(), "apiVersion", question.api().version()));
    for (Rule rule : rules) {
      if (rule.canGrant(question.operation()) && isTrue(rule, variables)) {
        return rule.name();
      }
    }
    if (LOG.isDebugEnabled()) {
      LOG.debug(describeDenial(who, question).replaceAll("\\p{Cntrl}+", " "));
    }
    return null;
  }

  /**
   * Leaves the ref, the key and its type undefined. In CEL, a rule is then true only if their
   * values cannot matter.
   */
  boolean allowEverywhere(Identity who, String operation, Api api) {
    Map<String, Object> variables =
        Map.of(
            "op", operation,
            "role", who.name(),
            "roles", who.roles(),
            "actions", List.of(),
            "api", Map.of("apiName", api.name(), "apiVersion", api.version()));
    return rules.stream()
        .filter(rule -> rule.canGrant(operation))
        .anyMatch(rule -> BoolT.True.equals(evaluate(rule, variables)));
  }

  /**
   * Names what {@code who} may see, by the text of the rules and by as much of the caller as they
   * read. So it is the same on every node with these rules, and on no node with others.
   */
  public String viewOf(Identity who) {
    var parts = new ArrayList<>(List.of(MEANING + digest, readName ? who.name() : ""));
    if (readRoles) {
      parts.addAll(who.roles());
    }
    return digest(parts);
  }

  /** Whether two refs can differ in what is allowed on them. */
  public boolean tellRefsApart() {
    return readRef;
  }

  /** A rule that fails allows nothing, and does not keep another from allowing. */
  private static boolean isTrue(Rule rule, Map<String, Object> variables) {
    Object verdict = evaluate(rule, variables);
    if (verdict instanceof BoolT answer) {
      return answer.booleanValue();
    }
    WARNINGS.warn(
        rule.name(),
        rule.name() + " failed, and so allowed nothing: " + CelFailures.explain(verdict));
    return false;
  }

  /** The rule's value, or what it threw. */
  private static Object evaluate(Rule rule, Map<String, Object> variables) {
    try {
      return rule.compiled().program().eval(variables).getVal();
    } catch (RuntimeException | StackOverflowError e) {
      return e;
    }
  }

  private static String describeDenial(Identity who, Question question) {
    return "No rule allows op=%s role='%s' roles=%s ref='%s' path='%s' contentType='%s'"
        .formatted(
            question.operation(),
            who.name(),
            who.roles(),
            question.ref(),
            question.path(),
            question.contentType());
  }

  private static String digest(Collection<String> parts) {
    var text = new StringBuilder();
    parts.forEach(part -> text.append(part.length()).append(':').append(part));
    return Hash.digest(text.toString().getBytes(UTF_8)).toString().substring(0, 32);
  }
}
