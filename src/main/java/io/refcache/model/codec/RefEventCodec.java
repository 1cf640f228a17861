package io.refcache.model.codec;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Enums;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import io.refcache.model.IndexEntry;
import io.refcache.model.RefEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;

/**
 * The stored form of the events of one change. A later release may add fields at the end of an
 * event, and kinds.
 */
public final class RefEventCodec {
  private RefEventCodec() {}

  /** Null for none. */
  public static byte @Nullable [] encode(List<RefEvent> events) {
    FieldCodec.Writer<RefEvent> withLength =
        (out, event) -> out.writeByteArrayNoTag(FieldCodec.bytes(128, own -> write(own, event)));
    return events.isEmpty()
        ? null
        : FieldCodec.bytes(128, out -> FieldCodec.writeList(out, events, withLength));
  }

  public static List<RefEvent> decode(byte[] bytes) {
    try {
      return FieldCodec.readList(
          CodedInputStream.newInstance(bytes),
          in -> read(CodedInputStream.newInstance(in.readByteArray())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(CodedOutputStream out, RefEvent event) throws IOException {
    out.writeStringNoTag(event.kind().name());
    out.writeStringNoTag(requireNonNull(event.caller()));
    FieldCodec.writeOptional(out, event.tip(), FieldCodec::writeHash);
    out.writeStringNoTag(event.source());
    FieldCodec.writeList(
        out,
        event.keys(),
        (inner, key) -> {
          inner.writeStringNoTag(IndexEntry.keyOf(key.key()));
          inner.writeUInt32NoTag(FieldCodec.CONTENT_TYPES.indexOf(key.type()) + 1);
        });
    out.writeBoolNoTag(event.hasAllKeys());
    if (!event.description().isEmpty()) {
      out.writeStringNoTag(event.description());
    }
  }

  private static RefEvent read(CodedInputStream in) throws IOException {
    return new RefEvent(
        Enums.getIfPresent(RefEvent.Kind.class, in.readString()).or(RefEvent.Kind.COMMIT),
        in.readString(),
        in.readBool() ? FieldCodec.readHash(in) : null,
        in.readString(),
        FieldCodec.readList(
            in,
            inner ->
                new RefEvent.Key(
                    IndexEntry.contentKeyOf(inner.readString()), typeOf(inner.readUInt32()))),
        in.readBool(),
        in.isAtEnd() ? "" : in.readString());
  }

  private static Content.Type typeOf(int number) {
    return number == 0 || number > FieldCodec.CONTENT_TYPES.size()
        ? Content.Type.UNKNOWN
        : FieldCodec.CONTENT_TYPES.get(number - 1);
  }
}
