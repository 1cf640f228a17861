package io.refcache.api.filter;

import static io.refcache.api.http.ApiException.badRequest;

import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.projectnessie.cel.Program;
import org.projectnessie.cel.common.types.BoolT;
import org.projectnessie.cel.common.types.ref.Val;

/** A compiled filter. Immutable. */
public final class Filter<T> {
  private final @Nullable Program program;
  private final Map<String, Function<T, Object>> variables;
  private final Conditions conditions;

  Filter(
      @Nullable Program program,
      Map<String, Function<T, Object>> variables,
      Conditions conditions) {
    this.program = program;
    this.variables = variables;
    this.conditions = conditions;
  }

  static <T> Filter<T> everything() {
    return new Filter<>(null, Map.of(), Conditions.NONE);
  }

  /** What holds for every item that matches. It narrows a scan, and never replaces the test. */
  public Conditions conditions() {
    return conditions;
  }

  /** A test for the items of one listing. It throws a 400 if the filter fails or costs too much. */
  public Predicate<T> start() {
    Program compiled = program;
    if (compiled == null) {
      return item -> true;
    }
    var budget = new Budget();
    return item -> {
      Map<String, Object> values = Vocabularies.valuesOf(variables, item);
      Val verdict = budget.evaluate(compiled, values);
      if (!(verdict instanceof BoolT)) {
        throw badRequest("The filter gives neither true nor false, but: " + verdict.value());
      }
      return verdict.booleanValue();
    };
  }
}
