package io.refcache.iceberg.tables;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import io.refcache.catalog.Repository;
import io.refcache.catalog.writes.KeyChange;
import io.refcache.iceberg.format.Names;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.Warehouse;
import io.refcache.model.Hash;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Namespace;
import org.projectnessie.model.Operation;

/**
 * Namespaces, which are contents of the repository. An empty key is the root, which always exists.
 */
public final class Namespaces {
  public static final String LOCATION = "location";

  /** What a change of properties did, by property. */
  public record Changed(List<String> updated, List<String> removed, List<String> missing) {}

  private final Repository repository;

  public Namespaces(Repository repository) {
    this.repository = repository;
  }

  /** Null for the root. */
  public @Nullable Namespace require(Hash commit, ContentKey key) {
    if (key.getElementCount() == 0) {
      return null;
    }
    if (repository.contents(commit, List.of(key)).get(key) instanceof Namespace namespace) {
      return namespace;
    }
    throw notFound(key);
  }

  /** The stored properties, and always a location: without one, Trino writes before it creates. */
  public Map<String, String> properties(
      Hash commit, ContentKey key, Map<String, String> stored, Warehouse warehouse) {
    Map<String, String> properties = new TreeMap<>(stored);
    properties.computeIfAbsent(LOCATION, unset -> defaultLocation(commit, key, warehouse));
    return properties;
  }

  /**
   * The location of the nearest namespace above that has one, or the warehouse's, and the rest of
   * the key.
   */
  String defaultLocation(Hash commit, ContentKey key, Warehouse warehouse) {
    if (key.getElementCount() == 0) {
      return warehouse.location();
    }
    ContentKey parent = Names.parentOf(key);
    Namespace above = require(commit, parent);
    String base =
        above != null && above.getProperties().containsKey(LOCATION)
            ? above.getProperties().get(LOCATION)
            : defaultLocation(commit, parent, warehouse);
    return Location.withoutLastSlash(base) + "/" + Location.asSegment(key.getName());
  }

  /**
   * Returns the JSON that {@code answer} makes of the tip before, and the new namespace.
   *
   * @param chosen the warehouse that is to get its tables whichever client creates them; null for
   *     none
   */
  public String create(
      BranchWrite write,
      ContentKey key,
      Map<String, String> properties,
      @Nullable Warehouse chosen,
      BiFunction<Hash, Namespace, String> answer) {
    return write.run(
        plan -> {
          plan.require(KeyChange.Kind.CREATE, key, Content.Type.NAMESPACE);
          if (plan.find(key) != null) {
            throw new AlreadyExistsException(
                plan.find(key) instanceof Namespace
                    ? "Namespace already exists: %s"
                    : "A table or view with the same name already exists: %s",
                Names.of(key));
          }
          require(plan.tip(), Names.parentOf(key));
          Map<String, String> stored =
              chosen == null ? properties : properties(plan.tip(), key, properties, chosen);
          Namespace created = Namespace.of(stored, key.getElementsArray());
          UUID id = UUID.randomUUID();
          plan.create(key, created, id);
          plan.describe("Create namespace " + Names.of(key));
          String json = answer.apply(plan.tip(), created.withId(id.toString()));
          plan.keep(json);
          return json;
        },
        receipt -> receipt);
  }

  public String update(
      BranchWrite write,
      ContentKey key,
      Map<String, String> updates,
      List<String> removals,
      Function<Changed, String> answer) {
    return write.run(
        plan -> {
          plan.require(KeyChange.Kind.UPDATE, key, Content.Type.NAMESPACE);
          if (!(plan.find(key) instanceof Namespace before)) {
            throw notFound(key);
          }
          var properties = new TreeMap<>(before.getProperties());
          Map<Boolean, List<String>> present =
              removals.stream().distinct().collect(partitioningBy(properties::containsKey));
          removals.forEach(properties::remove);
          properties.putAll(updates);
          if (!properties.equals(before.getProperties())) {
            plan.add(
                Operation.Put.of(
                    key, Namespace.builder().from(before).properties(properties).build()));
            plan.describe("Change the properties of namespace " + Names.of(key));
          }
          String json =
              answer.apply(
                  new Changed(
                      List.copyOf(updates.keySet()),
                      requireNonNull(present.get(true)),
                      requireNonNull(present.get(false))));
          plan.keep(json);
          return json;
        },
        receipt -> receipt);
  }

  public void drop(BranchWrite write, ContentKey key) {
    write.run(
        plan -> {
          plan.require(KeyChange.Kind.DELETE, key, Content.Type.NAMESPACE);
          if (!(plan.find(key) instanceof Namespace)) {
            throw notFound(key);
          }
          if (repository.children(plan.tip(), key, "").hasNext()) {
            throw new NamespaceNotEmptyException("Namespace %s is not empty", Names.of(key));
          }
          plan.add(Operation.Delete.of(key));
          plan.describe("Drop namespace " + Names.of(key));
        });
  }

  public static NoSuchNamespaceException notFound(ContentKey key) {
    return new NoSuchNamespaceException("Namespace does not exist: %s", Names.of(key));
  }
}
