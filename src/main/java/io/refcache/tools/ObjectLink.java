package io.refcache.tools;

import io.refcache.model.Hash;
import io.refcache.tools.disk.Codec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * An object that should exist.
 *
 * @param namedBy an object that refers to it; null for the tip of a ref
 */
public record ObjectLink(Hash id, @Nullable Hash namedBy) {
  public static final Codec<ObjectLink> CODEC =
      new Codec<>() {
        @Override
        public void write(DataOutput out, ObjectLink link) throws IOException {
          Hash namedBy = link.namedBy();
          Codec.writeBytes(out, link.id().toBytes());
          out.writeBoolean(namedBy != null);
          if (namedBy != null) {
            Codec.writeBytes(out, namedBy.toBytes());
          }
        }

        @Override
        public ObjectLink read(DataInput in) throws IOException {
          Hash id = Hash.of(Codec.readBytes(in));
          return new ObjectLink(id, in.readBoolean() ? Hash.of(Codec.readBytes(in)) : null);
        }
      };
}
