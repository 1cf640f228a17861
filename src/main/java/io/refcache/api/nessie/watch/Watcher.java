package io.refcache.api.nessie.watch;

import io.refcache.api.http.events.EventConnection;
import io.refcache.api.http.events.EventPump;
import io.refcache.api.http.events.Subscriber;
import io.refcache.api.nessie.NessieJson;
import io.refcache.catalog.reads.Resolved;
import io.refcache.model.Hash;
import io.refcache.model.RefLookup;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.SingleReferenceResponse;

/**
 * One client's watch of a ref. Each event tells the tip of that moment, so a slow client skips
 * tips. Used by one thread.
 */
final class Watcher implements EventPump.Feed {
  private final String name;
  private final Subscriber client;
  private @Nullable Hash told;
  private boolean isNew = true;

  Watcher(String name, @Nullable Hash known, EventConnection connection, long now) {
    this.name = name;
    this.told = known;
    this.client =
        new Subscriber(
            connection, NessieJson.text(Map.of("name", name)), Subscriber.KEEP_ALIVE, now);
  }

  String name() {
    return name;
  }

  @Override
  public Subscriber client() {
    return client;
  }

  /** Whether it has had no update yet. */
  boolean isNew() {
    return isNew;
  }

  /**
   * Tells a client that is ready what it does not know yet.
   *
   * @param lookup null if the ref could not be read
   * @param now in nanoseconds
   */
  void update(@Nullable RefLookup lookup, long now) {
    isNew = false;
    if (lookup instanceof RefLookup.Missing) {
      client.endWith("deleted", NessieJson.text(Map.of("name", name)));
    } else if (lookup instanceof RefLookup.Found found
        && !Objects.equals(found.ref().tip(), told)) {
      Hash tip = found.ref().tip();
      told = tip;
      String data =
          NessieJson.text(
              SingleReferenceResponse.builder()
                  .reference(new Resolved(found.ref(), tip).toReference())
                  .build());
      client.send(Subscriber.event("reference", tip.toString(), data), now);
    } else {
      client.keepAlive(":\n\n", now);
    }
  }
}
