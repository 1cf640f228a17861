package io.refcache.iceberg.tables;

import io.refcache.catalog.writes.KeyChange;
import io.refcache.iceberg.directories.Directories.Origin;
import io.refcache.iceberg.directories.DirectoryTakenException;
import io.refcache.iceberg.format.BadInput;
import io.refcache.iceberg.format.MetadataFormat;
import io.refcache.iceberg.format.Names;
import io.refcache.iceberg.warehouse.Location;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.IcebergView;
import org.projectnessie.model.Namespace;

/** Finds a new table or view a free name and a directory. */
final class NewTables {
  private NewTables() {}

  /** Returns what {@code claim} makes of the metadata, at the first location that is not taken. */
  static <M> Stored<M> place(
      BranchWrite.Plan plan,
      Namespaces namespaces,
      Tables.Creation<M> creation,
      BiFunction<M, Origin, Stored<M>> claim) {
    requireFree(plan, namespaces, creation.format(), creation.key());
    // If not, the table gets a new and empty directory, which gives it nobody's files.
    boolean chosen =
        creation.location() != null
            || creation.properties().keySet().stream().anyMatch(name -> name.endsWith(".path"));
    Function<String, Stored<M>> at =
        location ->
            claim.apply(
                BadInput.refusing(
                    () -> creation.metadata().apply(Location.withoutLastSlash(location))),
                chosen ? Origin.CHOSEN : Origin.SERVER);
    if (creation.location() != null) {
      return at.apply(creation.location());
    }
    String suffix = "_" + UUID.randomUUID();
    try {
      return at.apply(
          namespaces.defaultLocation(plan.tip(), creation.key(), creation.warehouse()) + suffix);
    } catch (DirectoryTakenException e) {
      // Some table has the namespace's directory. None can have the warehouse's.
      return at.apply(
          creation.warehouse().location()
              + "/"
              + Location.asSegment(creation.key().getName())
              + suffix);
    }
  }

  static void requireFree(
      BranchWrite.Plan plan, Namespaces namespaces, MetadataFormat<?> format, ContentKey key) {
    plan.require(KeyChange.Kind.CREATE, key, format.type());
    namespaces.require(plan.tip(), Names.parentOf(key));
    Content taken = plan.find(key);
    if (taken != null) {
      throw new AlreadyExistsException(
          "%s %salready exists: %s",
          nounOf(taken),
          taken.getType().equals(format.type()) ? "" : "with same name ",
          Names.of(key));
    }
  }

  static String nounOf(Content content) {
    return content instanceof IcebergTable
        ? "Table"
        : content instanceof IcebergView
            ? "View"
            : content instanceof Namespace ? "Namespace" : "Content";
  }
}
