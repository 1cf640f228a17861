package io.refcache.iceberg.planning;

import io.refcache.iceberg.manifests.Ranges;
import java.util.BitSet;
import java.util.Comparator;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.BoundReference;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Or;
import org.jspecify.annotations.Nullable;

/**
 * Finds by the index of {@link Ranges} the few files of a manifest that are worth a closer look.
 */
interface Narrowing {
  /** Iceberg does not compare bounds with a longer list. */
  int MOST_VALUES = 200;

  Narrowing NONE = ranges -> null;

  /** At least the rows that match; null for all. {@code ranges} gives those of a field id. */
  @Nullable BitSet rows(IntFunction<Ranges> ranges);

  /** {@code filter} is bound, and has no {@code not}. */
  static Narrowing of(Expression filter) {
    if (filter instanceof And and) {
      Narrowing left = of(and.left());
      Narrowing right = of(and.right());
      return ranges -> {
        BitSet some = left.rows(ranges);
        return some != null && some.isEmpty() ? some : both(some, right.rows(ranges));
      };
    } else if (filter instanceof Or or) {
      Narrowing left = of(or.left());
      Narrowing right = of(or.right());
      return ranges -> {
        BitSet some = left.rows(ranges);
        BitSet more = some == null ? null : right.rows(ranges);
        if (more != null) {
          more.or(some);
        }
        return more;
      };
    } else if (filter instanceof BoundPredicate<?> predicate
        && predicate.term() instanceof BoundReference<?> column) {
      if (predicate.op() == Expression.Operation.IS_NULL) {
        return ranges -> ranges.apply(column.fieldId()).withNulls();
      }
      @SuppressWarnings("unchecked") // Bounds have the type of the literals.
      BiPredicate<Object, Object> touches = touching((BoundPredicate<Object>) predicate);
      return touches == null ? NONE : ranges -> ranges.apply(column.fieldId()).touching(touches);
    }
    return filter.op() == Expression.Operation.FALSE ? ranges -> new BitSet() : NONE;
  }

  static @Nullable BitSet both(@Nullable BitSet some, @Nullable BitSet others) {
    if (some != null && others != null) {
      some.and(others);
    }
    return some == null ? others : some;
  }

  private static @Nullable BiPredicate<Object, Object> touching(BoundPredicate<Object> predicate) {
    if (predicate.op() == Expression.Operation.IN
        && predicate.asSetPredicate().literalSet().size() <= MOST_VALUES) {
      Comparator<Object> order = predicate.term().comparator();
      var values = new TreeSet<>(order);
      values.addAll(predicate.asSetPredicate().literalSet());
      return (lower, upper) -> {
        Object next = values.ceiling(lower);
        return next != null && order.compare(next, upper) <= 0;
      };
    } else if (!predicate.isLiteralPredicate()) {
      return null;
    }
    Comparator<Object> order = predicate.term().comparator();
    Object value = predicate.asLiteralPredicate().literal().value();
    return switch (predicate.op()) {
      case LT, LT_EQ -> (lower, upper) -> order.compare(lower, value) <= 0;
      case GT, GT_EQ -> (lower, upper) -> order.compare(upper, value) >= 0;
      case EQ ->
          (lower, upper) -> order.compare(lower, value) <= 0 && order.compare(upper, value) >= 0;
      case STARTS_WITH ->
          (lower, upper) ->
              order.compare(upper, value) >= 0
                  && (order.compare(lower, value) <= 0
                      || lower.toString().startsWith(value.toString()));
      default -> null;
    };
  }
}
