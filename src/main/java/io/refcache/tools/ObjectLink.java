package io.refcache.tools;

import io.refcache.model.Hash;
import io.refcache.tools.disk.Codec;
import org.jspecify.annotations.Nullable;

/**
 * An object that should exist.
 *
 * @param namedBy an object that refers to it; null for the tip of a ref
 */
public record ObjectLink(Hash id, @Nullable Hash namedBy) {
  public static final Codec<ObjectLink> CODEC =
      new Codec<>(
          (out, link) -> {
            Hash namedBy = link.namedBy();
            Codec.writeBytes(out, link.id().toBytes());
            out.writeBoolean(namedBy != null);
            if (namedBy != null) {
              Codec.writeBytes(out, namedBy.toBytes());
            }
          },
          in -> {
            Hash id = Codec.readHash(in);
            return new ObjectLink(id, in.readBoolean() ? Codec.readHash(in) : null);
          });
}
