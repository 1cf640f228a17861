package io.refcache.access;

import com.google.api.expr.v1alpha1.Expr;
import com.google.protobuf.Message;
import io.refcache.support.cel.CelFailures;
import io.refcache.support.cel.CelSyntax;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.projectnessie.cel.Ast;
import org.projectnessie.cel.Env;
import org.projectnessie.cel.EnvOption;
import org.projectnessie.cel.Program;
import org.projectnessie.cel.checker.Decls;

/** Checks and compiles rules. */
final class RuleCompiler {
  /**
   * @param variables those that it reads
   * @param operations those that it names in a string; a comment does not count
   */
  record Compiled(Program program, Set<String> variables, Set<String> operations) {}

  /** Older Nessie releases had these. A rule that was brought along may still name them. */
  private static final Set<String> RETIRED = Set.of("VIEW_REFLOG", "DELETE_DEFAULT_BRANCH");

  private final Env environment =
      Env.newEnv(
          EnvOption.declarations(
              Decls.newVar("op", Decls.String),
              Decls.newVar("role", Decls.String),
              Decls.newVar("roles", Decls.newListType(Decls.String)),
              Decls.newVar("ref", Decls.String),
              Decls.newVar("path", Decls.String),
              Decls.newVar("contentType", Decls.String),
              Decls.newVar("actions", Decls.newListType(Decls.String)),
              Decls.newVar("api", Decls.newMapType(Decls.String, Decls.Dyn))));
  private final Set<String> operations;

  RuleCompiler(Set<String> operations) {
    this.operations = new TreeSet<>(operations);
  }

  /**
   * Compiles one rule.
   *
   * @throws IllegalArgumentException saying what is wrong with it
   */
  Compiled compile(String expression) {
    Ast checked =
        CelFailures.requireValid(environment.check(CelSyntax.parse(environment, expression)));
    if (!checked.getResultType().equals(Decls.Bool)) {
      boolean quoted = checked.getExpr().getConstExpr().hasStringValue();
      throw new IllegalArgumentException(
          "a rule must give true or false" + (quoted ? "; leave out the quotes around it" : ""));
    }
    var rule = new Compiled(environment.program(checked), new HashSet<>(), new HashSet<>());
    visit(checked.getExpr(), rule);
    return rule;
  }

  private void visit(Object part, Compiled rule) {
    if (part instanceof Expr expression) {
      note(expression, rule);
    }
    if (part instanceof Message message) {
      // By reflection, so that no kind of expression can hide a variable.
      message.getAllFields().values().forEach(field -> visit(field, rule));
    } else if (part instanceof List<?> parts) {
      parts.forEach(item -> visit(item, rule));
    }
  }

  private void note(Expr expression, Compiled rule) {
    if (expression.hasIdentExpr()) {
      // A leading dot names the same variable.
      rule.variables().add(expression.getIdentExpr().getName().replace(".", ""));
    } else if (expression.hasCallExpr()) {
      checkConstants(expression.getCallExpr());
    } else {
      String text = expression.getConstExpr().getStringValue();
      operations.stream().filter(text::contains).forEach(rule.operations()::add);
    }
  }

  /** A misspelt operation after {@code !=} would allow the very thing that it is to deny. */
  private void checkConstants(Expr.Call call) {
    List<Expr> arguments = call.getArgsList();
    boolean compares = Set.of("_==_", "_!=_").contains(call.getFunction());
    if (compares
        && hasVariable(arguments, "roles")
        && arguments.stream().anyMatch(argument -> argument.getConstExpr().hasStringValue())) {
      // The type checker lets this pass.
      throw new IllegalArgumentException("roles is a list, so write: 'name' in roles");
    } else if ((compares || call.getFunction().equals("@in")) && hasVariable(arguments, "op")) {
      arguments.stream().flatMap(RuleCompiler::strings).forEach(this::requireOperation);
    } else if (call.getFunction().equals("matches")) {
      strings(arguments.get(arguments.size() - 1)).forEach(RuleCompiler::requirePattern);
    }
  }

  private static boolean hasVariable(List<Expr> arguments, String name) {
    return arguments.stream().anyMatch(argument -> argument.getIdentExpr().getName().equals(name));
  }

  private static Stream<String> strings(Expr expression) {
    return expression.getConstExpr().hasStringValue()
        ? Stream.of(expression.getConstExpr().getStringValue())
        : expression.getListExpr().getElementsList().stream().flatMap(RuleCompiler::strings);
  }

  private void requireOperation(String name) {
    if (!operations.contains(name) && !RETIRED.contains(name)) {
      throw new IllegalArgumentException(
          "there is no operation '%s', only %s".formatted(name, operations));
    }
  }

  private static void requirePattern(String pattern) {
    try {
      Pattern.compile(pattern);
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(CelFailures.explain(e));
    }
  }
}
