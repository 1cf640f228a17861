package io.refcache.tools;

import io.refcache.cluster.node.Stores;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.StoredObject;
import io.refcache.model.codec.ObjectCodec;
import io.refcache.store.postgres.ObjectRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Loads objects a few megabytes at a time, and checks them. It asks the database, never a cache.
 */
public record ObjectLoader(ObjectRows rows, Consumer<Damage> onDamage) {
  private static final int BYTES_PER_LOAD = 4 << 20;

  public static ObjectLoader refusingDamage(Stores stores) {
    return new ObjectLoader(
        new ObjectRows(stores.database()),
        damage -> {
          throw damage.refusal();
        });
  }

  /** The object, unless its bytes are damaged or of an unknown format. */
  public static Optional<StoredObject> decodeIntact(Hash id, byte[] bytes) {
    try {
      return Optional.of(ObjectCodec.decode(id, bytes))
          .filter(object -> ObjectCodec.isIntact(object, bytes));
    } catch (IllegalStateException unreadable) {
      return Optional.empty();
    }
  }

  /** Hands each object to the visitor or to {@code onDamage}, in no particular order. */
  public void load(List<ObjectLink> links, Consumer<EncodedObject> visitor) {
    for (List<ObjectLink> left = links; !left.isEmpty(); ) {
      left = loadSome(left, visitor);
    }
  }

  private List<ObjectLink> loadSome(List<ObjectLink> links, Consumer<EncodedObject> visitor) {
    var portion = rows.findSome(links.stream().map(ObjectLink::id).toList(), BYTES_PER_LOAD);
    var postponed = new ArrayList<ObjectLink>();
    for (ObjectLink link : links) {
      byte[] bytes = portion.found().get(link.id());
      if (bytes != null) {
        decodeIntact(link.id(), bytes)
            .ifPresentOrElse(
                object -> visitor.accept(new EncodedObject(object, bytes)),
                () -> onDamage.accept(new Damage(Damage.Kind.DAMAGED, link.id(), link.namedBy())));
      } else if (portion.postponed().contains(link.id())) {
        postponed.add(link);
      } else {
        onDamage.accept(new Damage(Damage.Kind.MISSING, link.id(), link.namedBy()));
      }
    }
    return postponed;
  }
}
