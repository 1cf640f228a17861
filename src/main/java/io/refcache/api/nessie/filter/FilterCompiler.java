package io.refcache.api.nessie.filter;

import static io.refcache.api.http.ApiException.badRequest;

import com.google.api.expr.v1alpha1.Decl;
import com.google.api.expr.v1alpha1.Expr;
import io.refcache.api.http.ApiException;
import io.refcache.support.cel.CelFailures;
import io.refcache.support.cel.CelSyntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.projectnessie.cel.Ast;
import org.projectnessie.cel.Env;
import org.projectnessie.cel.EnvOption;
import org.projectnessie.cel.ProgramOption;
import org.projectnessie.cel.checker.Checker;
import org.projectnessie.cel.checker.Decls;

/** Checks an expression against a vocabulary and the limits, and finds the fields that it reads. */
final class FilterCompiler<T> {
  private static final int MAX_LENGTH = 8192;
  private static final int MAX_BRACKET_DEPTH = 32;
  private static final int MAX_TREE_DEPTH = 100;

  private final Map<String, Function<T, Object>> values;
  private final Map<String, Map<String, Function<T, Object>>> records;
  private final Map<String, Function<T, Object>> used = new HashMap<>();
  private final Map<String, Map<String, Function<T, Object>>> usedFields = new HashMap<>();

  private FilterCompiler(
      Map<String, Function<T, Object>> values,
      Map<String, Map<String, Function<T, Object>>> records) {
    this.values = values;
    this.records = records;
  }

  static <T> Filter<T> compile(
      String text,
      Map<String, Function<T, Object>> values,
      Map<String, Map<String, Function<T, Object>>> records,
      Set<String> ofFetchAll) {
    if (text.length() > MAX_LENGTH) {
      throw badRequest("The filter is longer than the limit of " + MAX_LENGTH + " characters");
    }
    requireShallowBrackets(text);
    try {
      return new FilterCompiler<>(values, records).compile(text, ofFetchAll);
    } catch (StackOverflowError e) {
      throw tooDeep();
    }
  }

  private Filter<T> compile(String text, Set<String> ofFetchAll) {
    List<Decl> declarations = new ArrayList<>();
    values.keySet().forEach(name -> declarations.add(Decls.newVar(name, Decls.Dyn)));
    var recordType = Decls.newMapType(Decls.String, Decls.Dyn);
    records.keySet().forEach(name -> declarations.add(Decls.newVar(name, recordType)));
    Env environment = Env.newEnv(EnvOption.declarations(declarations));

    Ast parsed = parse(environment, text);
    visit(parsed.getExpr(), Set.of(), 0);
    // Not type-checked: the checker's time can grow exponentially with the expression.
    usedFields.forEach(
        (name, fields) -> used.put(name, item -> Vocabularies.valuesOf(fields, item)));
    try {
      return new Filter<>(
          environment.program(parsed, ProgramOption.customDecorator(StepBudget::meter)),
          used,
          Conditions.of(parsed.getExpr()),
          ofFetchAll.stream().anyMatch(this::isUsed));
    } catch (RuntimeException e) {
      throw invalid(CelFailures.explain(e));
    }
  }

  /** Of a variable, or of its field after a dot. */
  private boolean isUsed(String name) {
    String[] parts = name.split("\\.", 2);
    return parts.length == 1
        ? used.containsKey(name)
        : usedFields.getOrDefault(parts[0], Map.of()).containsKey(parts[1]);
  }

  /** Visits an expression in which the names in {@code local} are bound by a macro. */
  private void visit(Expr expression, Set<String> local, int depth) {
    if (depth > MAX_TREE_DEPTH) {
      throw tooDeep();
    }
    Consumer<Expr> child = inner -> visit(inner, local, depth + 1);
    switch (expression.getExprKindCase()) {
      case IDENT_EXPR -> useWhole(expression.getIdentExpr().getName(), local);
      case SELECT_EXPR -> {
        Expr operand = expression.getSelectExpr().getOperand();
        String name = operand.getIdentExpr().getName();
        var fields = local.contains(name) ? null : records.get(name);
        if (fields == null) {
          child.accept(operand);
        } else {
          useField(name, fields, expression.getSelectExpr().getField());
        }
      }
      case CALL_EXPR -> {
        Expr.Call call = expression.getCallExpr();
        if (!Standard.FUNCTIONS.contains(call.getFunction())) {
          throw invalid("there is no function '" + call.getFunction() + "'");
        }
        child.accept(call.getTarget());
        call.getArgsList().forEach(child);
      }
      case LIST_EXPR -> expression.getListExpr().getElementsList().forEach(child);
      case STRUCT_EXPR -> {
        for (var entry : expression.getStructExpr().getEntriesList()) {
          child.accept(entry.getMapKey());
          child.accept(entry.getValue());
        }
      }
      case COMPREHENSION_EXPR -> {
        Expr.Comprehension loop = expression.getComprehensionExpr();
        child.accept(loop.getIterRange());
        Set<String> inner = new HashSet<>(local);
        inner.addAll(List.of(loop.getIterVar(), loop.getAccuVar()));
        visit(loop.getLoopStep(), inner, depth + 1);
      }
      default -> {}
    }
  }

  private void useWhole(String name, Set<String> local) {
    if (local.contains(name) || Standard.TYPES.contains(name)) {
      return;
    }
    var value = values.get(name);
    var fields = records.get(name);
    if (value != null) {
      used.put(name, value);
    } else if (fields != null) {
      fields.keySet().forEach(field -> useField(name, fields, field));
    } else {
      var known = new TreeSet<>(values.keySet());
      known.addAll(records.keySet());
      throw invalid("there is no variable '%s', only %s".formatted(name, known));
    }
  }

  private void useField(String name, Map<String, Function<T, Object>> fields, String field) {
    var value = fields.get(field);
    if (value == null) {
      throw invalid(
          "'%s' has no field '%s', only %s".formatted(name, field, new TreeSet<>(fields.keySet())));
    }
    usedFields.computeIfAbsent(name, absent -> new HashMap<>()).put(field, value);
  }

  /** The parser's look-ahead gets slow on deep brackets, so they are refused before it runs. */
  private static void requireShallowBrackets(String text) {
    int depth = 0;
    for (int i = 0; i < text.length(); i++) {
      if ("([{".indexOf(text.charAt(i)) >= 0 && ++depth > MAX_BRACKET_DEPTH) {
        throw tooDeep();
      } else if (")]}".indexOf(text.charAt(i)) >= 0) {
        depth = Math.max(0, depth - 1);
      }
    }
  }

  private static Ast parse(Env environment, String text) {
    try {
      return CelSyntax.parse(environment, text);
    } catch (IllegalArgumentException e) {
      throw invalid(String.valueOf(e.getMessage()));
    }
  }

  private static ApiException invalid(String cause) {
    return badRequest("The filter is not valid: " + cause);
  }

  private static ApiException tooDeep() {
    return badRequest("The filter is nested too deeply");
  }

  /** The names that CEL itself declares. */
  private static final class Standard {
    static final Set<String> FUNCTIONS = names(Decl::hasFunction);
    static final Set<String> TYPES = names(Decl::hasIdent);

    private static Set<String> names(Predicate<Decl> kind) {
      return Checker.StandardDeclarations.stream()
          .filter(kind)
          .map(Decl::getName)
          .collect(Collectors.toUnmodifiableSet());
    }
  }
}
