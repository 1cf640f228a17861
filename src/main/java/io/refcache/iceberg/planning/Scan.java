package io.refcache.iceberg.planning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.refcache.iceberg.format.BadInput;
import io.refcache.iceberg.manifests.FileEntry;
import io.refcache.iceberg.manifests.Layout;
import io.refcache.iceberg.manifests.Listed;
import io.refcache.iceberg.manifests.Manifests;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.model.Hash;
import io.refcache.support.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.UnboundPartitionSpec;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expressions;

/** One request on one state of a table: its filter, and the manifests that the filter leaves. */
final class Scan {
  /** For judging whether a scan's manifests fit the cache, before they are read. */
  private static final long BYTES_PER_FILE = 130;

  private static final long BYTES_PER_COLUMN = 35;

  final ScanSource source;
  final ScanRequest request;
  final ScanFilter filter;
  final ScanColumns columns;
  final Set<Integer> sentStatistics;
  final List<Listed> data = new ArrayList<>();
  final List<Listed> deletes = new ArrayList<>();

  private final Map<Integer, FileSelector> selectors = new HashMap<>();
  private final boolean isLeftToClient;
  private long room;

  Scan(ScanSource source, ScanRequest request, Client client, Manifests manifests) {
    if (client == Client.JAVA && source.notForJava() != null) {
      throw new UnplannableException(source.notForJava());
    }
    this.source = source;
    this.request = request;

    columns = new ScanColumns(source, request, client);
    try {
      filter = ScanFilter.parse(request.filter(), columns);
      // So that a wrong filter is refused also where the table is empty.
      Binder.bind(columns.schema(List.of()).asStruct(), filter.rows(), true);
    } catch (IllegalArgumentException | ValidationException | UnsupportedOperationException e) {
      throw new BadRequestException("%s", columns.naming(BadInput.describe(e)));
    }
    isLeftToClient = columns.areInDoubt();
    sentStatistics =
        request.statsFields().stream().map(name -> columns.find(name).fieldId()).collect(toSet());
    boolean isRange = request.start() != null;
    for (List<Listed> list :
        Parallel.map(
            source.lists(), each -> manifests.listed(each.name(), each.snapshot(), isRange))) {
      for (Listed manifest : list) {
        boolean isData = manifest.file().content() == ManifestContent.DATA;
        if ((isData || !isRange) && selector(manifest.file()).mayMatch(manifest.file())) {
          (isData ? data : deletes).add(manifest);
        }
      }
    }
    room = manifests.cache().capacity() / 2;
  }

  FileSelector selector(ManifestFile manifest) {
    FileSelector known = selectors.get(manifest.partitionSpecId());
    if (known == null) {
      UnboundPartitionSpec unbound = source.specs().get(manifest.partitionSpecId());
      if (unbound == null) {
        throw new UnreadableFileException(
            manifest.path(), "has a partition spec that the table lacks");
      }
      known =
          BadInput.refusing(
              () -> {
                List<Integer> sources =
                    unbound.bind(new Schema(), true).fields().stream()
                        .map(PartitionField::sourceId)
                        .toList();
                return new FileSelector(
                    unbound.bind(columns.schema(sources), true),
                    isLeftToClient ? Expressions.alwaysTrue() : filter.rows());
              });
      selectors.put(manifest.partitionSpecId(), known);
    }
    return known;
  }

  /** Whether the client need not filter the file's rows. */
  boolean matchesWhole(FileEntry<?> file) {
    return !isLeftToClient && selector(file).matchesWhole(file);
  }

  FileSelector selector(FileEntry<?> file) {
    return requireNonNull(selectors.get(file.specId()));
  }

  /**
   * How to read the manifests. Of a scan that needs more than half the cache, the newest stay out
   * of it: they would only push out each other, and everything else.
   */
  List<Manifests.Wanted> wanted(List<Listed> listed, Set<Integer> statistics) {
    Schema schema = columns.schema(statistics);
    Map<Integer, Layout> layouts = new HashMap<>();
    var wanted = new Manifests.Wanted[listed.size()];
    // Lists have the newest first.
    for (int at = wanted.length - 1; at >= 0; at--) {
      ManifestFile manifest = listed.get(at).file();
      long files = requireNonNullElse(listed.get(at).liveFiles(), manifest.length() / 16);
      room -= (8 + Math.max(0, files)) * (BYTES_PER_FILE + BYTES_PER_COLUMN * statistics.size());
      Layout layout =
          layouts.computeIfAbsent(
              manifest.partitionSpecId(),
              id -> new Layout(selector(manifest).spec.partitionType(), schema, statistics));
      wanted[at] = new Manifests.Wanted(listed.get(at), layout, room >= 0);
    }
    return Arrays.asList(wanted);
  }

  /** Stands for all that decides which file is where in the plan. */
  String check() {
    var text =
        new StringBuilder(
            columns.schema(List.of()).columns().stream()
                .map(column -> column.fieldId() + "=" + column.type())
                .toList()
                .toString());
    source.lists().forEach(list -> text.append('\n').append(list.name()));
    return Hash.digest(text.append('\n').append(data.size()).toString().getBytes(UTF_8))
        .toString()
        .substring(0, 16);
  }
}
