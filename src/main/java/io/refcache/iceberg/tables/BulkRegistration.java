package io.refcache.iceberg.tables;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.refcache.iceberg.format.MetadataFormat;
import io.refcache.model.RepositoryException;
import io.refcache.model.StorageRefusedException;
import io.refcache.model.TooLargeException;
import io.refcache.support.Parallel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.Namespace;
import org.projectnessie.model.Operation;

/** Registers many namespaces, tables and views of another catalog in one commit. For a command. */
public record BulkRegistration(MetadataStore store, Tables tables) {
  /** What another catalog has under a name. */
  public sealed interface State {}

  public record NamespaceState(Map<String, String> properties) implements State {}

  /** {@code snapshot} is the current one as that catalog serves it, and -1 for none. */
  public record FileState(MetadataFormat<?> format, String file, long snapshot) implements State {}

  /**
   * A name that is to get a state.
   *
   * @param before the content that it replaces, which lies under {@code beforeKey}
   */
  public record Change(
      ContentKey key, State state, ContentKey beforeKey, @Nullable Content before) {}

  /** Either a content that is ready to be put, with its id, or why there is none. */
  private record Prepared(Change change, @Nullable Content content, String problem) {}

  /** Returns why some cannot be made. It changes nothing. */
  public Map<ContentKey, String> check(List<Change> changes) {
    return problems(Parallel.inCommand(changes, change -> prepare(change, true)));
  }

  /** Returns why some were left out. {@code property} and {@code value} mark the commit. */
  public Map<ContentKey, String> commit(
      Supplier<BranchWrite> write,
      List<Change> changes,
      String message,
      String property,
      String value) {
    List<Prepared> all = Parallel.inCommand(changes, change -> prepare(change, false));
    // Only now, since a write's time to wait runs from its making.
    return write
        .get()
        .run(
            plan -> {
              Map<ContentKey, String> problems = problems(all);
              Map<ContentKey, Content> now =
                  plan.findAll(
                      changes.stream()
                          .flatMap(each -> Stream.of(each.key(), each.beforeKey()))
                          .collect(toSet()));
              int taken = 0;
              for (Prepared each : all) {
                Change change = each.change();
                boolean moves = !change.key().equals(change.beforeKey());
                if (!Objects.equals(now.get(change.beforeKey()), change.before())
                    || (moves && now.containsKey(change.key()))) {
                  problems.put(change.key(), "It changed here during the import.");
                } else if (each.content() != null) {
                  add(plan, change, each.content());
                  taken++;
                }
              }
              if (taken > 0) {
                plan.describe(message);
                plan.setProperty(property, value);
              }
              return problems;
            },
            receipt -> {
              throw new IllegalStateException("An import leaves no receipt");
            });
  }

  private static void add(BranchWrite.Plan plan, Change change, Content content) {
    if (change.before() == null) {
      plan.create(change.key(), content.withId(null), MetadataStore.idOf(content));
      return;
    } else if (!change.key().equals(change.beforeKey())) {
      plan.add(Operation.Delete.of(change.beforeKey()));
    }
    plan.add(Operation.Put.of(change.key(), content));
  }

  private static Map<ContentKey, String> problems(List<Prepared> all) {
    return all.stream()
        .filter(each -> each.content() == null)
        .collect(
            toMap(
                each -> each.change().key(),
                Prepared::problem,
                (first, later) -> first,
                HashMap::new));
  }

  private Prepared prepare(Change change, boolean dryRun) {
    UUID id = change.before() == null ? UUID.randomUUID() : MetadataStore.idOf(change.before());
    try {
      Content content =
          change.state() instanceof FileState file
              ? pointer(store.inspect(file.format(), file.file()), file, id, change.key(), dryRun)
              : Namespace.of(
                  ((NamespaceState) change.state()).properties(), change.key().getElementsArray());
      return new Prepared(change, content.withId(id.toString()), "");
    } catch (BadRequestException
        | ForbiddenException
        | RepositoryException
        | TooLargeException
        | StorageRefusedException e) {
      return new Prepared(change, null, String.valueOf(e.getMessage()));
    }
  }

  private Content pointer(
      Stored<?> found, FileState state, UUID id, ContentKey key, boolean dryRun) {
    if (found.pointer() instanceof IcebergTable table
        && table.getSnapshotId() != state.snapshot()) {
      throw new BadRequestException(
          "The catalog serves another current snapshot than its file %s has.", state.file());
    }
    return (dryRun ? found : tables.adopt(found, false, id, key)).pointer();
  }
}
