package io.refcache.iceberg.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Joiner;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.model.Hash;
import io.refcache.model.ValueUpdate;
import io.refcache.store.SharedValues;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Gives out each column id of a table once, over all branches and for good. Data files hold the
 * ids, so one that got a second meaning would show one column's values in another; and a reset,
 * which can rewrite no table, would free them. Clients count from the numbers that a load shows, so
 * a load shows the table-wide ones, and a commit reserves its ids before it lands.
 */
public final class TableIds {
  /**
   * What any branch of a table has given out.
   *
   * @param specReused whether two specs have had one id
   * @param claim stands for the latest new fields, so that the same commit can be sent again
   * @param widened the columns that have gone from four bytes to eight
   * @param relaxed the required columns that have been made optional, or dropped
   */
  public record Highest(
      int column,
      int partitionField,
      int spec,
      boolean specReused,
      String claim,
      Set<Integer> widened,
      Set<Integer> relaxed) {
    private static final Highest NONE = new Highest(0, 0, 0, false, "-", Set.of(), Set.of());

    private static Highest parse(String text) {
      if (text.isEmpty()) {
        return NONE;
      }
      String[] parts = text.split(" ", -1);
      return new Highest(
          Integer.parseInt(parts[0]),
          Integer.parseInt(parts[1]),
          Integer.parseInt(parts[2]),
          Boolean.parseBoolean(parts[3]),
          parts[4],
          idsIn(parts, "w"),
          idsIn(parts, "r"));
    }

    private static Set<Integer> idsIn(String[] parts, String mark) {
      return Stream.of(parts)
          .skip(5)
          .filter(part -> part.startsWith(mark))
          .map(part -> Integer.valueOf(part.substring(1)))
          .collect(toSet());
    }

    private Highest and(TableMetadata table) {
      Set<Integer> wide = new HashSet<>(widened);
      Set<Integer> lax = new HashSet<>(relaxed);
      for (Schema schema : table.schemas()) {
        schema.idToName().keySet().stream()
            .filter(
                id ->
                    isNarrow(schema.findType(id))
                        && table.schema().findType(id) != null
                        && !isNarrow(table.schema().findType(id)))
            .forEach(wide::add);
        schema.columns().stream()
            .map(Types.NestedField::fieldId)
            .filter(id -> isRequired(schema, id) && !isRequired(table.schema(), id))
            .forEach(lax::add);
      }
      return new Highest(
          Math.max(column, table.lastColumnId()),
          Math.max(partitionField, table.lastAssignedPartitionId()),
          Math.max(spec, lastSpec(table)),
          specReused,
          claim,
          wide,
          lax);
    }

    private Highest and(Highest other) {
      return new Highest(
          Math.max(column, other.column),
          Math.max(partitionField, other.partitionField),
          Math.max(spec, other.spec),
          specReused || other.specReused,
          claim,
          Sets.union(widened, other.widened),
          Sets.union(relaxed, other.relaxed));
    }

    /** Whether a state with these counters must be served with higher ones. */
    public boolean exceeds(int lastColumn, int lastPartitionField) {
      return column > lastColumn || partitionField > lastPartitionField;
    }

    private String text() {
      return Joiner.on(' ').join(column, partitionField, spec, specReused, claim)
          + widened.stream().sorted().map(id -> " w" + id).collect(joining())
          + relaxed.stream().sorted().map(id -> " r" + id).collect(joining());
    }
  }

  /** Another branch has taken an id since the client loaded the table. */
  static final class TakenException extends CommitFailedException {
    TakenException() {
      super(
          "Another branch has given out the same column or partition field id since the table was loaded. Load it anew, in Spark with REFRESH TABLE, and try again.");
    }
  }

  private final SharedValues values;

  public TableIds(SharedValues values) {
    this.values = values;
  }

  public static String nameOf(UUID table) {
    return ValueUpdate.PREFIX + "ids/" + table;
  }

  /** By the table's {@link #nameOf name}. Blocks only if it is not cached. */
  public Highest highest(String name) {
    return Highest.parse(values.get(name));
  }

  /**
   * Raises the numbers to those of any state that is read, since writers through Nessie's API and
   * earlier versions reserve nothing. All branches share the ids that a table began with, so most
   * tables never need a record.
   */
  public void note(UUID table, TableMetadata state) {
    if (state.schemas().size() > 1 || state.currentSchemaId() > 0 || lastSpec(state) > 0) {
      values.update(nameOf(table), text -> Highest.parse(text).and(state).text());
    }
  }

  /** A registered file may be an earlier state of another table, whose later ids stay taken. */
  void inherit(UUID table, UUID from) {
    Highest theirs = highest(nameOf(from));
    if (!theirs.equals(Highest.NONE)) {
      values.update(nameOf(table), text -> Highest.parse(text).and(theirs).text());
    }
  }

  /** A state as clients are to count from it. */
  public static TableMetadata served(TableMetadata state, Highest highest) {
    return highest.exceeds(state.lastColumnId(), lastPartitionField(state))
        ? TableFormat.edit(state, json -> raise(json, highest.column(), highest.partitionField()))
        : state;
  }

  /** Format 1 numbers partition fields by their position, so there no number is too low. */
  public static int lastPartitionField(TableMetadata state) {
    return state.formatVersion() == 1 ? Integer.MAX_VALUE : state.lastAssignedPartitionId();
  }

  public static void raise(ObjectNode metadata, int column, int partitionField) {
    metadata.put("last-column-id", Math.max(column, metadata.path("last-column-id").asInt()));
    if (metadata.path("format-version").asInt() > 1) {
      metadata.put(
          "last-partition-id",
          Math.max(partitionField, metadata.path("last-partition-id").asInt()));
    }
  }

  /**
   * Leaves out a client's assertion of a counter that only other branches have raised. Whether its
   * new ids are free is for {@link #reserve} to say.
   */
  static UpdateTableRequest judged(UpdateTableRequest request, TableMetadata served) {
    return UpdateTableRequest.create(
        request.identifier(),
        request.requirements().stream()
            .filter(each -> !isOnlyRaisedElsewhere(each, served))
            .toList(),
        request.updates());
  }

  private static boolean isOnlyRaisedElsewhere(
      UpdateRequirement requirement, TableMetadata served) {
    if (requirement instanceof UpdateRequirement.AssertLastAssignedFieldId column) {
      int last = column.lastAssignedFieldId();
      return last <= served.lastColumnId()
          && served.schemas().stream().allMatch(schema -> schema.highestFieldId() <= last);
    }
    return requirement instanceof UpdateRequirement.AssertLastAssignedPartitionId field
        && field.lastAssignedPartitionId() <= served.lastAssignedPartitionId()
        && partitionFields(served).keySet().stream()
            .allMatch(id -> id <= field.lastAssignedPartitionId());
  }

  /**
   * Takes the ids that a commit gives out, and returns what it is to store. An id whose commit then
   * fails stays taken, which does no harm.
   *
   * @throws TakenException if one has another meaning elsewhere
   */
  TableMetadata reserve(UUID table, TableMetadata before, TableMetadata after) {
    Set<Integer> specs = Sets.difference(after.specsById().keySet(), before.specsById().keySet());
    if (before.schemasById().keySet().containsAll(after.schemasById().keySet())
        && specs.isEmpty()) {
      return after;
    }
    var columns =
        new TreeMap<>(Maps.difference(columns(before), columns(after)).entriesOnlyOnRight());
    var fields =
        new TreeMap<>(
            Maps.difference(partitionFields(before), partitionFields(after)).entriesOnlyOnRight());
    if (columns.isEmpty() && specs.isEmpty()) {
      note(table, after);
      return after;
    }
    String claim =
        Hash.digest(
                (columns + " " + fields + " " + specs.stream().map(after::spec).toList())
                    .getBytes(UTF_8))
            .toString()
            .substring(0, 24);
    var stored = new AtomicReference<>(after);
    values.update(
        nameOf(table),
        text -> {
          Highest present = Highest.parse(text);
          if (!present.claim().equals(claim)
              && ((!columns.isEmpty() && columns.firstKey() <= present.column())
                  || (!fields.isEmpty()
                      && after.formatVersion() > 1
                      && fields.firstKey() <= present.partitionField()))) {
            throw new TakenException();
          }
          boolean reuses =
              specs.stream()
                  .anyMatch(
                      id ->
                          id < present.spec()
                              || (id == present.spec() && !present.claim().equals(claim)));
          // Files name their spec by its id, so only a spec without any can get another.
          boolean renumbers =
              reuses
                  && specs.size() == 1
                  && after.snapshots().stream()
                      .allMatch(each -> before.snapshot(each.snapshotId()) != null);

          stored.set(
              renumbers ? withSpecId(after, specs.iterator().next(), present.spec() + 1) : after);
          Highest next = present.and(requireNonNull(stored.get()));
          return new Highest(
                  next.column(),
                  next.partitionField(),
                  next.spec(),
                  present.specReused() || (reuses && !renumbers),
                  claim,
                  next.widened(),
                  next.relaxed())
              .text();
        });
    return requireNonNull(stored.get());
  }

  private static TableMetadata withSpecId(TableMetadata table, int from, int to) {
    return TableFormat.edit(
        table,
        json -> {
          json.withArrayProperty("partition-specs")
              .valueStream()
              .filter(spec -> spec.path("spec-id").asInt() == from)
              .forEach(spec -> ((ObjectNode) spec).put("spec-id", to));
          if (table.defaultSpecId() == from) {
            json.put("default-spec-id", to);
          }
        });
  }

  private static Map<Integer, String> columns(TableMetadata table) {
    Map<Integer, String> columns = new HashMap<>();
    for (Schema schema : table.schemas()) {
      schema
          .idToName()
          .forEach(
              (id, name) ->
                  columns.computeIfAbsent(id, unused -> name + " " + schema.findType(id)));
    }
    return columns;
  }

  private static Map<Integer, String> partitionFields(TableMetadata table) {
    return table.specs().stream()
        .flatMap(spec -> spec.fields().stream())
        .collect(toMap(PartitionField::fieldId, PartitionField::toString, (first, later) -> first));
  }

  static boolean isNarrow(@Nullable Type type) {
    return Types.IntegerType.get().equals(type) || Types.FloatType.get().equals(type);
  }

  static boolean isRequired(Schema schema, int column) {
    Types.NestedField field = schema.asStruct().field(column);
    return field != null && field.isRequired();
  }

  private static int lastSpec(TableMetadata table) {
    return Collections.max(table.specsById().keySet());
  }
}
