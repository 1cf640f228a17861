package io.refcache.api.nessie.filter;

import static io.refcache.api.http.ApiException.badRequest;

import io.refcache.api.http.ApiException;
import io.refcache.support.MemoryAccount;
import io.refcache.support.cel.CelFailures;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.projectnessie.cel.Program;
import org.projectnessie.cel.common.types.BoolT;
import org.projectnessie.cel.common.types.Err;
import org.projectnessie.cel.common.types.ref.Val;

/** A compiled filter. Immutable. */
public final class Filter<T> {
  private final @Nullable Program program;
  private final Map<String, Function<T, Object>> variables;
  private final Conditions conditions;
  private final boolean needsAll;

  Filter(
      @Nullable Program program,
      Map<String, Function<T, Object>> variables,
      Conditions conditions,
      boolean needsAll) {
    this.program = program;
    this.variables = variables;
    this.conditions = conditions;
    this.needsAll = needsAll;
  }

  static <T> Filter<T> everything() {
    return new Filter<>(null, Map.of(), Conditions.NONE, false);
  }

  /** What holds for every item that matches. It narrows a scan, and never replaces the test. */
  public Conditions conditions() {
    return conditions;
  }

  /** Whether it reads what only {@code fetch=ALL} shows: operations, or the metadata of refs. */
  public boolean needsAll() {
    return needsAll;
  }

  /** A test for the items of one listing. It throws a 400 if the filter fails or costs too much. */
  public Predicate<T> start() {
    Program compiled = program;
    if (compiled == null) {
      return item -> true;
    }
    var budget = new StepBudget();
    return item -> {
      Val verdict;
      try (var unused = MemoryAccount.current().scope()) {
        verdict = budget.evaluate(compiled, Vocabularies.valuesOf(variables, item));
      }
      if (verdict instanceof Err) {
        throw failed(verdict);
      } else if (!(verdict instanceof BoolT)) {
        throw badRequest("The filter gives neither true nor false; compare its value, as with ==");
      }
      return verdict.booleanValue();
    };
  }

  static ApiException failed(Object failure) {
    return badRequest("The filter failed: " + CelFailures.explain(failure));
  }
}
