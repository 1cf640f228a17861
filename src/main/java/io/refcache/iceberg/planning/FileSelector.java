package io.refcache.iceberg.planning;

import static java.util.Objects.requireNonNull;

import io.refcache.iceberg.manifests.FileEntry;
import io.refcache.iceberg.manifests.PackedManifest;
import java.util.BitSet;
import java.util.List;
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
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.NaNUtil;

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
    Expression projected = Projections.inclusive(spec).project(filter);
    Expression ofBounds = withoutUuids(filter, schema);
    takesAll = filter.op() == Expression.Operation.TRUE;
    manifests = ManifestEvaluator.forRowFilter(ofBounds, spec, true);
    partitions = new Evaluator(partition, projected);
    wholePartitions = new Evaluator(partition, Projections.strict(spec).project(filter));
    statistics = new InclusiveMetricsEvaluator(schema, ofBounds);
    byPartition = Narrowing.of(Binder.bind(partition, projected, true));
    byStatistics = Narrowing.of(Binder.bind(schema.asStruct(), ofBounds, true));
    fieldIds = spec.fields().stream().map(PartitionField::fieldId).toList();
  }

  /**
   * Writers order UUIDs as unsigned and Java's library as signed, so their bounds prove nothing.
   */
  private static Expression withoutUuids(Expression filter, Schema schema) {
    if (filter instanceof And and) {
      return Expressions.and(withoutUuids(and.left(), schema), withoutUuids(and.right(), schema));
    } else if (filter instanceof Or or) {
      return Expressions.or(withoutUuids(or.left(), schema), withoutUuids(or.right(), schema));
    }
    return filter instanceof UnboundPredicate<?> predicate
            && predicate.literals() != null
            && schema.findType(predicate.ref().name()) instanceof Types.UUIDType
        ? Expressions.alwaysTrue()
        : filter;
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
      throw DeleteMatcher.damagedBounds(file);
    }
  }

  /** Whether the partition shows that each row matches. Clients disagree about null and NaN. */
  boolean matchesWhole(FileEntry<?> file) {
    return takesAll
        || (wholePartitions.eval(file.partition())
            && file.partition().values().stream()
                .noneMatch(value -> value == null || NaNUtil.isNaN(value)));
  }
}
