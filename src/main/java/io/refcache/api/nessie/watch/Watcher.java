package io.refcache.api.nessie.watch;

import io.refcache.api.http.EventConnection;
import io.refcache.api.http.Subscriber;
import io.refcache.api.nessie.NessieJson;
import io.refcache.model.Hash;
import io.refcache.model.RefLookup;
import io.refcache.repository.Resolved;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.SingleReferenceResponse;

/**
 * One client's watch of a ref. Each event tells the tip of that moment, so a slow client skips
 * tips. Used by one thread.
 */
final class Watcher {
  private final String name;
  private final Subscriber client;
  private @Nullable Hash told;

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

  /**
   * Tells the client what it does not know yet.
   *
   * @param lookup null if the ref could not be read
   * @param now in nanoseconds
   * @return whether the watch goes on
   */
  boolean update(@Nullable RefLookup lookup, long now) {
    Subscriber.State state = client.check(now);
    if (state != Subscriber.State.READY) {
      return state == Subscriber.State.BUSY;
    }
    if (lookup instanceof RefLookup.Missing) {
      client.endWith("deleted", NessieJson.text(Map.of("name", name)));
      return false;
    }
    if (lookup instanceof RefLookup.Found found && !Objects.equals(found.ref().tip(), told)) {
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
    return true;
  }

  void end() {
    client.end();
  }
}
