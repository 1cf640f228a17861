package io.refcache.maintenance;

import static java.util.Objects.requireNonNull;

import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefLogEntry;
import io.refcache.model.RefType;
import io.refcache.model.RefUpdate;
import io.refcache.store.postgres.PostgresRefReader;
import io.refcache.store.postgres.Stores;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Undoes the latest deletion or assignment of a ref. */
public final class RefRestore {
  /**
   * The ref as it is now.
   *
   * @param replaced the tip that it had; null if it did not exist
   * @param undone when the change was made that is now undone
   */
  public record Report(
      String name, RefType type, Hash tip, @Nullable Hash replaced, Instant undone) {}

  private RefRestore() {}

  /** Unless {@code force} is given, refuses a ref that has changed since. */
  public static Report run(Stores stores, String name, boolean force) {
    Ref current = stores.refs().find(name).orElse(null);
    RefLogEntry reset =
        new PostgresRefReader(stores.database())
            .lastReset(name)
            .orElseThrow(
                () ->
                    new MaintenanceException(
                        "There is no record that '" + name + "' was deleted or reset."));
    Ref before = requireNonNull(reset.before());
    if (!stores.objects().find(before.tip()).isPresent() && !before.tip().isEmpty()) {
      throw new MaintenanceException(
          "A cleanup has deleted commit %s, where '%s' was.".formatted(before.tip(), name));
    }
    boolean isBack = current != null && current.tip().equals(before.tip());
    if (!isBack && !force && !Objects.equals(current, reset.after())) {
      throw new MaintenanceException(
          "'%s' has changed since it left %s at %s. Use --force to put it back all the same."
              .formatted(name, before.tip(), reset.time()));
    }
    var update = new RefUpdate(name, current, before.type(), before.tip());
    if (!isBack
        && !new RefChanges(stores.refs()).apply(List.of(update), (count, what) -> {}).isEmpty()) {
      throw new MaintenanceException("'" + name + "' has just been changed by someone else.");
    }
    return new Report(
        name,
        isBack ? requireNonNull(current).type() : before.type(),
        before.tip(),
        current == null ? null : current.tip(),
        reset.time());
  }
}
