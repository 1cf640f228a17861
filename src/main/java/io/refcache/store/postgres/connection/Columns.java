package io.refcache.store.postgres.connection;

import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import java.sql.Array;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns values into the arrays that one statement takes for many rows. */
public final class Columns {
  private Columns() {}

  public static byte[][] hashes(Collection<Hash> hashes) {
    return hashes.stream().map(Hash::toBytes).toArray(byte[][]::new);
  }

  public static List<Hash> hashes(Array array) throws SQLException {
    return Arrays.stream((byte[][]) array.getArray()).map(Hash::of).toList();
  }

  public static @Nullable Hash hash(byte @Nullable [] bytes) {
    return bytes == null ? null : Hash.of(bytes);
  }

  /** Objects without repeats, which one upsert cannot take. */
  public static final class Objects {
    public final byte[][] ids;
    public final byte[][] contents;

    private Objects(Map<Hash, byte[]> byId) {
      this.ids = hashes(byId.keySet());
      this.contents = byId.values().toArray(byte[][]::new);
    }

    public static Objects of(List<EncodedObject> objects) {
      Map<Hash, byte[]> byId = new HashMap<>();
      objects.forEach(encoded -> byId.put(encoded.object().id(), encoded.bytes()));
      return new Objects(byId);
    }
  }
}
