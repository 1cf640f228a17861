package io.refcache.iceberg.planning;

import static java.util.Objects.requireNonNull;

import io.refcache.iceberg.manifests.FileEntry;
import io.refcache.iceberg.manifests.PackedManifest;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.ManifestEvaluator;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.expressions.UnboundTerm;
import org.apache.iceberg.expressions.UnboundTransform;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.NaNUtil;
import org.jspecify.annotations.Nullable;

/**
 * Applies a filter to the manifests and files of one partition spec. Iceberg's evaluators decide.
 */
final class FileSelector {
  final PartitionSpec spec;
  private final boolean takesAll;
  private final ManifestEvaluator manifests;
  private final Evaluator partitions;
  private final Evaluator wholePartitions;
  private final InclusiveMetricsEvaluator statistics;
  private final Narrowing byPartition;
  private final Narrowing byStatistics;
  private final List<Integer> fieldIds;

  FileSelector(PartitionSpec spec, Expression filter) {
    this.spec = spec;
    Schema schema = spec.schema();
    Types.StructType partition = spec.partitionType();
    Expression projected = project(filter, Projections.inclusive(spec));
    Expression ofBounds =
        replacing(filter, each -> isOfUuid(each) ? Expressions.alwaysTrue() : each);
    takesAll = filter.op() == Expression.Operation.TRUE;
    // The library knows no transform of a partition field in a manifest's summary.
    Expression ofSummaries =
        replacing(
            project(ofBounds, Projections.inclusive(spec)),
            each -> each.term() instanceof UnboundTransform ? Expressions.alwaysTrue() : each);
    manifests = ManifestEvaluator.forPartitionFilter(ofSummaries, spec, true);
    partitions = new Evaluator(partition, projected);
    wholePartitions = new Evaluator(partition, project(filter, Projections.strict(spec)));
    statistics = new InclusiveMetricsEvaluator(schema, ofBounds);
    byPartition = Narrowing.of(Binder.bind(partition, projected, true));
    byStatistics = Narrowing.of(Binder.bind(schema.asStruct(), ofBounds, true));
    fieldIds = spec.fields().stream().map(PartitionField::fieldId).toList();
  }

  private static Expression replacing(
      Expression filter, Function<UnboundPredicate<?>, Expression> replacement) {
    if (filter instanceof And and) {
      return Expressions.and(
          replacing(and.left(), replacement), replacing(and.right(), replacement));
    } else if (filter instanceof Or or) {
      return Expressions.or(replacing(or.left(), replacement), replacing(or.right(), replacement));
    }
    return filter instanceof UnboundPredicate<?> predicate ? replacement.apply(predicate) : filter;
  }

  /**
   * Writers order UUIDs as unsigned and Java's library as signed, so their bounds prove nothing.
   */
  private boolean isOfUuid(UnboundPredicate<?> predicate) {
    return predicate.literals() != null
        && spec.schema().findType(predicate.ref().name()) instanceof Types.UUIDType;
  }

  private Expression project(Expression filter, Projections.ProjectionEvaluator projection) {
    return replacing(
        filter,
        each -> {
          UnboundTerm<Object> term = onField(each);
          if (term == null) {
            return projection.project(each);
          }
          return each.literals() == null
              ? Expressions.predicate(each.op(), term)
              : Expressions.predicate(each.op(), term, List.<Object>copyOf(each.literals()));
        });
  }

  /**
   * Where the column itself is a partition field, the library would forget a filter's transform,
   * and take nanoseconds for microseconds.
   */
  @SuppressWarnings("unchecked") // Binding checks the types.
  private @Nullable UnboundTerm<Object> onField(UnboundPredicate<?> predicate) {
    for (PartitionField field :
        spec.getFieldsBySourceId(spec.schema().findField(predicate.ref().name()).fieldId())) {
      if (field.transform().isIdentity()) {
        return predicate.term() instanceof UnboundTransform<?, ?> term
            ? Expressions.transform(field.name(), (Transform<?, Object>) term.transform())
            : Expressions.ref(field.name());
      }
    }
    return null;
  }

  boolean mayMatch(ManifestFile manifest) {
    return manifests.eval(manifest);
  }

  /** At least the rows for which {@link #mayMatch(FileEntry)} holds. */
  BitSet candidates(PackedManifest manifest) {
    BitSet rows = byPartition.rows(id -> manifest.partitionField(fieldIds.indexOf(id)));
    if (rows == null || !rows.isEmpty()) {
      rows =
          Narrowing.both(
              rows, byStatistics.rows(id -> requireNonNull(manifest.statistics().get(id))));
    }
    if (rows == null) {
      rows = new BitSet();
      rows.set(0, manifest.size());
    }
    return rows;
  }

  boolean mayMatch(FileEntry<?> file) {
    try {
      return takesAll || (partitions.eval(file.partition()) && statistics.eval(file));
    } catch (RuntimeException e) {
      throw damagedBounds(file);
    }
  }

  /** Whether the partition shows that each row matches. Clients disagree about null and NaN. */
  boolean matchesWhole(FileEntry<?> file) {
    return takesAll
        || (wholePartitions.eval(file.partition())
            && file.partition().values().stream()
                .noneMatch(value -> value == null || NaNUtil.isNaN(value)));
  }

  static RuntimeException damagedBounds(FileEntry<?> file) {
    return new UnreadableFileException(
        file.manifestLocation(), "has a bound that does not fit its column's type");
  }
}
