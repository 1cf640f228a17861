package io.refcache.iceberg.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.store.postgres.Writers;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * Shows which catalog uses a warehouse, so that the {@code gc} of another leaves it alone. Each
 * process has an id, which it enters in the database, puts in the metadata files that it writes
 * and, if it is a node, leaves in every warehouse with the time.
 */
public final class SignsOfLife {
  public static final Duration INTERVAL = Duration.ofHours(1);

  /** No default location has a dot, and Hadoop's readers skip what begins with an underscore. */
  private static final String FOLDER = "_refcache.signs";

  private static final int LONGEST_SIGN = 1000;

  /** {@code writer} is the file's name. */
  public record Sign(String file, String writer, Instant time) {}

  private final UUID id;
  private final Writers writers;
  private final Warehouses warehouses;
  private volatile boolean entered;

  public SignsOfLife(UUID id, Writers writers, Warehouses warehouses) {
    this.id = id;
    this.writers = writers;
    this.warehouses = warehouses;
  }

  /** This process's id, which the database knows. Blocks only the first time. */
  UUID writer() {
    if (!entered) {
      enter();
    }
    return id;
  }

  /** Returns the names of the warehouses that did not take the sign. Blocks. */
  public List<String> leave() {
    // The database first, so that only a copy of it can be behind the sign.
    byte[] time = enter().toString().getBytes(UTF_8);
    List<String> failed = new ArrayList<>();
    for (Warehouse warehouse : warehouses.all()) {
      try {
        warehouse.write(
            StorageCalls.Kind.SIGN_OF_LIFE,
            new Location(folderOf(warehouse.root()) + "/" + id),
            time);
      } catch (RuntimeException e) {
        failed.add(warehouse.name());
      }
    }
    return failed;
  }

  /** Those of all catalogs. */
  public static List<Sign> in(Warehouse warehouse) {
    List<Sign> signs = new ArrayList<>();
    Location folder = folderOf(warehouse.root());
    warehouse.list(
        folder,
        page -> {
          for (StoredFile file : page) {
            String name = file.location().substring(folder.asDirectory().length());
            // In a local folder, a sign has a hidden name until it is whole.
            if (!name.startsWith(".")) {
              signs.add(new Sign(file.location(), name, timeOf(file, warehouse)));
            }
          }
        });
    return signs;
  }

  static Location folderOf(Location root) {
    return new Location(root.asDirectory() + FOLDER);
  }

  private static Instant timeOf(StoredFile sign, Warehouse warehouse) {
    try {
      return Instant.parse(
          new String(warehouse.read(new Location(sign.location()), false, LONGEST_SIGN), UTF_8)
              .strip());
    } catch (DateTimeParseException | UnreadableFileException e) {
      return Instant.ofEpochMilli(sign.modifiedMillis());
    }
  }

  private Instant enter() {
    Instant time = writers.sign(id);
    entered = true;
    return time;
  }
}
