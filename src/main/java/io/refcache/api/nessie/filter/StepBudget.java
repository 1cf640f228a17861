package io.refcache.api.nessie.filter;

import static io.refcache.api.http.ApiException.badRequest;

import io.refcache.support.MemoryAccount;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.projectnessie.cel.Program;
import org.projectnessie.cel.common.types.BoolT;
import org.projectnessie.cel.common.types.BytesT;
import org.projectnessie.cel.common.types.Err;
import org.projectnessie.cel.common.types.IteratorT;
import org.projectnessie.cel.common.types.StringT;
import org.projectnessie.cel.common.types.ref.Val;
import org.projectnessie.cel.common.types.traits.Lister;
import org.projectnessie.cel.common.types.traits.Mapper;
import org.projectnessie.cel.interpreter.Activation;
import org.projectnessie.cel.interpreter.Interpretable;

/**
 * The steps that a filter may take over one listing: a fixed sum, and an allowance for each item,
 * so that the time of any filter is linear in the listing. Building a value costs its size.
 */
final class StepBudget {
  private static final long FIXED_STEPS = 2_000_000;
  private static final long STEPS_PER_ITEM = 2_000;
  private static final long STEPS_PER_ELEMENT = 100;

  /** A step builds one character or element at most, and a string is copied when it is joined. */
  private static final long BYTES_PER_STEP = 8;

  private static final long STEPS_PER_CHARGE = 8192;

  /** Programs are shared by threads, and CEL gives a step no place for state of its own. */
  private static final ThreadLocal<StepBudget> CURRENT = new ThreadLocal<>();

  private long steps = FIXED_STEPS;
  private long uncharged;
  private @Nullable RuntimeException refusal;

  /** Wraps a step of a program so that it draws on the budget of the running evaluation. */
  static Interpretable meter(Interpretable step) {
    // The planner needs to see these two as they are, and neither loops nor builds anything.
    if (step instanceof Interpretable.InterpretableAttribute
        || step instanceof Interpretable.InterpretableConst) {
      return step;
    }
    return new Interpretable() {
      @Override
      public long id() {
        return step.id();
      }

      @Override
      public Val eval(Activation variables) {
        StepBudget budget = CURRENT.get();
        Val value =
            step instanceof InterpretableCall call
                    && call.function().equals("matches")
                    && call.args().length == 2
                ? budget.matches(call.args()[0].eval(variables), call.args()[1].eval(variables))
                : step.eval(variables);
        budget.spendOn(value);
        return value;
      }
    };
  }

  Val evaluate(Program program, Map<String, Object> variables) {
    long allowance = STEPS_PER_ITEM;
    for (Object variable : variables.values()) {
      allowance += variable instanceof List<?> list ? STEPS_PER_ELEMENT * list.size() : 0;
    }
    // Savings are capped, or a long listing would pay for one huge value.
    steps = Math.min(steps, FIXED_STEPS) + allowance;
    uncharged = 0;
    CURRENT.set(this);
    try {
      Val verdict = program.eval(variables).getVal();
      spend(1);
      return verdict;
    } catch (RuntimeException | StackOverflowError e) {
      // CEL wraps or swallows exceptions, so the balance has the last word.
      spend(1);
      throw Filter.failed(e);
    } finally {
      CURRENT.remove();
    }
  }

  void spend(long count) {
    steps -= count;
    if (steps < 0) {
      throw badRequest("The filter is too costly to evaluate");
    }
    uncharged += count;
    if (refusal == null && uncharged >= STEPS_PER_CHARGE) {
      try {
        MemoryAccount.current().charge(BYTES_PER_STEP * uncharged);
        uncharged = 0;
      } catch (RuntimeException e) {
        refusal = e;
      }
    }
    if (refusal != null) {
      throw refusal;
    }
  }

  private Val matches(Val text, Val pattern) {
    if (text instanceof StringT && pattern instanceof StringT) {
      return BoundedRegex.find((String) pattern.value(), (String) text.value(), this)
          ? BoolT.True
          : BoolT.False;
    }
    return Err.noSuchOverload(text, "matches", pattern);
  }

  private void spendOn(Val value) {
    spend(1);
    if (value instanceof StringT) {
      spend(((String) value.value()).length());
    } else if (value instanceof BytesT bytes) {
      spend(bytes.size().intValue());
    } else if (value instanceof Lister list) {
      for (IteratorT elements = list.iterator(); elements.hasNext().booleanValue(); ) {
        spendOn(elements.next());
      }
    } else if (value instanceof Mapper map) {
      for (IteratorT keys = map.iterator(); keys.hasNext().booleanValue(); ) {
        spendOn(map.find(keys.next()));
      }
    }
  }
}
