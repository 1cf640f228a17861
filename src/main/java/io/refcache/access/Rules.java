package io.refcache.access;

import static io.refcache.settings.AccessSettings.VIEW_REFERENCE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.cel.CelFailures;
import io.refcache.model.Hash;
import io.refcache.settings.SettingsException;
import io.refcache.telemetry.RateLimitedLog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jboss.logging.Logger;
import org.projectnessie.cel.Program;
import org.projectnessie.cel.common.types.BoolT;
import org.projectnessie.cel.common.types.ref.Val;

/** The access rules. Something is allowed if any of them is true of it. */
public final class Rules {
  private static final Logger LOG = Logger.getLogger(Rules.class);
  private static final RateLimitedLog WARNINGS = new RateLimitedLog(Rules.class);

  /** Part of every view. Raise it whenever the same rules come to allow or show something else. */
  private static final int MEANING = 1;

  /** Refcache's own permissions. A rule that was written without one in mind must not grant it. */
  private static final Set<String> ONLY_BY_NAME =
      Set.of(Permission.REGISTER_TABLE.name(), Permission.MERGE_INTO_REFERENCE.name());

  private record Rule(String name, Program program, String text) {}

  private final List<Rule> rules = new ArrayList<>();
  private final boolean everyRefIsVisible;
  private final boolean readName;
  private final boolean readRoles;
  private final boolean readRef;
  private final String digest;
  private volatile boolean replaced;

  /**
   * Compiles the rules.
   *
   * @param expressions by what messages call them
   * @param operations the values of {@code op}
   * @throws SettingsException naming every wrong rule
   */
  public Rules(Map<String, String> expressions, Set<String> operations) {
    var compiler = new RuleCompiler(operations);
    var problems = new ArrayList<String>();
    expressions.forEach(
        (name, expression) -> {
          try {
            rules.add(new Rule(name, compiler.compile(expression), expression));
          } catch (RuntimeException e) {
            problems.add(name + ": " + e.getMessage());
          }
        });
    if (!problems.isEmpty()) {
      throw new SettingsException(problems);
    }
    everyRefIsVisible = expressions.values().stream().noneMatch(e -> e.contains(VIEW_REFERENCE));
    readName = compiler.reads("role");
    readRoles = compiler.reads("roles");
    readRef = compiler.reads("ref");
    digest = digest(new TreeSet<>(expressions.values()));
  }

  public boolean allow(Identity who, Question question) {
    if (everyRefIsVisible && question.operation().equals(VIEW_REFERENCE)) {
      return true;
    }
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
    boolean byName = ONLY_BY_NAME.contains(question.operation());
    for (Rule rule : rules) {
      if ((!byName || rule.text().contains(question.operation())) && isTrue(rule, variables)) {
        return true;
      }
    }
    if (LOG.isDebugEnabled()) {
      LOG.debug(describeDenial(who, question).replaceAll("\\p{Cntrl}+", " "));
    }
    return false;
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

  /** Newer rules have taken over. These still answer, for the requests under way. */
  void markReplaced() {
    replaced = true;
  }

  boolean areReplaced() {
    return replaced;
  }

  /** Whether two refs can differ in what is allowed on them. */
  public boolean tellRefsApart() {
    return readRef;
  }

  /** A rule that fails allows nothing, and does not keep another from allowing. */
  private static boolean isTrue(Rule rule, Map<String, Object> variables) {
    Object failure;
    try {
      Val verdict = rule.program().eval(variables).getVal();
      if (verdict instanceof BoolT) {
        return verdict.booleanValue();
      }
      failure = verdict;
    } catch (RuntimeException | StackOverflowError e) {
      failure = e;
    }
    WARNINGS.warn(
        rule.name(),
        rule.name() + " failed, and so allowed nothing: " + CelFailures.explain(failure));
    return false;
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
