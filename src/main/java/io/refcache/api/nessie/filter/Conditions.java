package io.refcache.api.nessie.filter;

import com.google.api.expr.v1alpha1.Expr;
import io.refcache.model.RefType;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The comparisons with fixed text that a filter joins by {@code &&} at its top. */
public final class Conditions {
  static final Conditions NONE = new Conditions();

  private final Map<String, String> equalities = new HashMap<>();
  private final Map<String, String> prefixes = new HashMap<>();

  private Conditions() {}

  static Conditions of(Expr filter) {
    var conditions = new Conditions();
    conditions.collect(filter);
    return conditions;
  }

  /** The type of every matching ref, or null if both types may match. */
  public @Nullable RefType refType() {
    String type = equalities.get("refType");
    return "BRANCH".equals(type) ? RefType.BRANCH : "TAG".equals(type) ? RefType.TAG : null;
  }

  /** The name of the only ref that can match, or null. */
  public @Nullable String refName() {
    return equalities.get("ref.name");
  }

  /** A start of the name of every matching ref. */
  public String refPrefix() {
    return prefixOf("ref.name");
  }

  /** A start of every matching key, given the variable that has the key's fields. */
  public KeyPrefix keyPrefix(String variable) {
    String namespace = equalities.getOrDefault(variable + ".namespace", "");
    // The field "key" does not tell a dot within an element from one between elements.
    String beforeAnyDot = prefixOf(variable + ".key").split("\\.", -1)[0];
    return Stream.of(
            prefixOf(variable + ".encodedKey"),
            namespace.isEmpty() ? prefixOf(variable + ".namespace") : namespace + ".",
            beforeAnyDot)
        .max(Comparator.comparingInt(String::length))
        .map(KeyPrefix::ofEncoded)
        .orElseThrow();
  }

  private String prefixOf(String path) {
    return equalities.getOrDefault(path, prefixes.getOrDefault(path, ""));
  }

  private void collect(Expr expression) {
    Expr.Call call = expression.getCallExpr();
    switch (call.getFunction()) {
      case "_&&_" -> call.getArgsList().forEach(this::collect);
      case "_==_" -> {
        note(equalities, call.getArgs(0), call.getArgs(1));
        note(equalities, call.getArgs(1), call.getArgs(0));
      }
      case "startsWith" -> {
        if (call.getArgsCount() == 1) {
          note(prefixes, call.getTarget(), call.getArgs(0));
        }
      }
      default -> {}
    }
  }

  private static void note(Map<String, String> conditions, Expr variable, Expr constant) {
    if (constant.getConstExpr().hasStringValue()) {
      Expr.Select select = variable.getSelectExpr();
      String path =
          variable.hasSelectExpr()
              ? select.getOperand().getIdentExpr().getName() + "." + select.getField()
              : variable.getIdentExpr().getName();
      conditions.put(path, constant.getConstExpr().getStringValue());
    }
  }
}
