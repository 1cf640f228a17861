package io.refcache.cluster.peers;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.refcache.cluster.coherence.Acknowledgement;
import io.refcache.cluster.coherence.Hold;
import io.refcache.cluster.coherence.Release;
import io.refcache.model.Change;
import io.refcache.model.Commit;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import io.refcache.model.RefType;
import io.refcache.model.StoredObject;
import io.refcache.model.codec.ObjectCodec;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.parsetools.RecordParser;
import java.io.ByteArrayInputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What travels over a {@link PeerChannel}. Each message follows its length, and a {@link Seal} adds
 * its tag. One from the writer holds releases and then at most one hold, which is answered. A
 * change of this format takes a new path.
 */
final class ChannelMessages {
  static final String PATH = "/refcache/peer/v2/channel";
  static final String PROTOCOL = "refcache-peer";

  /** A member loads what is left out. */
  private static final int MOST_OBJECT_BYTES = 128 * 1024;

  private static final int MOST_MESSAGE_BYTES = 2 * MOST_OBJECT_BYTES;

  private static final int PLAIN_RELEASE = 1;
  private static final int RELEASE_WITH_TIP = 2;
  private static final int HOLD = 3;
  private static final long NO_TICKET = -1;
  private static final int ALL_KEYS = -1;

  /** The answer to a hold, and the node that gave it. */
  record Reply(UUID node, Acknowledgement acknowledgement) {}

  private ChannelMessages() {}

  /**
   * Cuts a socket's bytes into messages. After one that {@code receiver} throws at, it passes none
   * on.
   */
  static Handler<Buffer> parser(Consumer<Buffer> receiver, Consumer<RuntimeException> onFailure) {
    var parser = RecordParser.newFixed(Integer.BYTES);
    var lengthIsNext = new AtomicBoolean(true);
    return parser.handler(
        piece -> {
          try {
            if (lengthIsNext.getAndSet(!lengthIsNext.get())) {
              parser.fixedSizeMode(Objects.checkIndex(piece.getInt(0), MOST_MESSAGE_BYTES));
            } else {
              parser.fixedSizeMode(Integer.BYTES);
              receiver.accept(piece);
            }
          } catch (RuntimeException e) {
            parser.handler(later -> {});
            onFailure.accept(e);
          }
        });
  }

  /** {@code hold} is on one name. */
  static Buffer encode(List<Release> releases, @Nullable Hold hold, boolean withObjects) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput(128);
    for (Release release : releases) {
      Release.NewTip tip = release.newTip();
      write(out, tip == null ? PLAIN_RELEASE : RELEASE_WITH_TIP, release.hold());
      if (tip != null) {
        write(out, tip, withObjects);
      }
    }
    if (hold != null) {
      write(out, HOLD, hold.id());
      out.writeUTF(requireNonNull(hold.onlyName()));
      List<Integer> keys = hold.keys();
      out.writeInt(keys == null ? ALL_KEYS : keys.size());
      requireNonNullElse(keys, List.<Integer>of()).forEach(out::writeInt);
    }
    return message(out);
  }

  /** Throws if the message is damaged. */
  static void decode(Buffer message, Consumer<Release> releases, Consumer<Hold> holds) {
    var bytes = new ByteArrayInputStream(message.getBytes());
    ByteArrayDataInput in = ByteStreams.newDataInput(bytes);
    while (bytes.available() > 0) {
      int kind = in.readByte();
      var id = new Hold.Id(readId(in), in.readLong());
      switch (kind) {
        case PLAIN_RELEASE -> releases.accept(new Release(id, null));
        case RELEASE_WITH_TIP -> releases.accept(new Release(id, readTip(in)));
        case HOLD -> holds.accept(new Hold(id, List.of(in.readUTF()), false, readKeys(in)));
        default -> throw new IllegalArgumentException("Unknown kind " + kind);
      }
    }
  }

  static Buffer encode(Reply reply) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput(40);
    write(out, reply.node());
    write(out, reply.acknowledgement().member());
    out.writeLong(reply.acknowledgement().ticket().orElse(NO_TICKET));
    return message(out);
  }

  static Reply reply(Buffer message) {
    ByteArrayDataInput in = ByteStreams.newDataInput(message.getBytes());
    UUID node = readId(in);
    UUID member = readId(in);
    long ticket = in.readLong();
    return new Reply(
        node,
        new Acknowledgement(
            member, ticket == NO_TICKET ? OptionalLong.empty() : OptionalLong.of(ticket)));
  }

  private static void write(ByteArrayDataOutput out, Release.NewTip tip, boolean withObjects) {
    write(out, tip.member());
    out.writeLong(tip.ticket());
    Ref ref = tip.state().toOptional().orElse(null);
    out.writeBoolean(ref != null);
    if (ref != null) {
      out.writeUTF(ref.name());
      out.writeUTF(ref.type().name());
      write(out, ref.tip().toBytes());
      out.writeLong(ref.version());
      List<EncodedObject> objects = withObjects ? neededAt(ref.tip(), tip.objects()) : List.of();
      out.writeInt(objects.size());
      for (EncodedObject encoded : objects) {
        write(out, encoded.object().id().toBytes());
        write(out, encoded.bytes());
      }
    }
  }

  private static @Nullable List<Integer> readKeys(ByteArrayDataInput in) {
    int count = in.readInt();
    return count == ALL_KEYS
        ? null
        : Stream.generate(in::readInt)
            .limit(Objects.checkIndex(count, Change.MOST_KEYS + 1))
            .toList();
  }

  private static Release.NewTip readTip(ByteArrayDataInput in) {
    UUID member = readId(in);
    long ticket = in.readLong();
    if (!in.readBoolean()) {
      return new Release.NewTip(member, ticket, new RefLookup.Missing(), List.of());
    }
    var ref =
        new Ref(in.readUTF(), RefType.valueOf(in.readUTF()), Hash.of(readBytes(in)), in.readLong());
    List<EncodedObject> objects = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      Hash id = Hash.of(readBytes(in));
      byte[] bytes = readBytes(in);
      StoredObject object = ObjectCodec.decode(id, bytes);
      if (!ObjectCodec.isIntact(object, bytes)) {
        throw new IllegalArgumentException("Object " + id + " does not match its id");
      }
      objects.add(new EncodedObject(object, bytes));
    }
    return new Release.NewTip(member, ticket, new RefLookup.Found(ref), objects);
  }

  /**
   * What a read or commit at the tip may need, nearest first. Of several commits in one change, the
   * earlier ones' index nodes are mostly outdated already.
   */
  private static List<EncodedObject> neededAt(Hash tip, List<EncodedObject> made) {
    Map<Hash, EncodedObject> unseen = new HashMap<>();
    made.forEach(encoded -> unseen.put(encoded.object().id(), encoded));
    List<EncodedObject> needed = new ArrayList<>();
    var next = new ArrayDeque<>(List.of(tip));
    for (int room = MOST_OBJECT_BYTES; !next.isEmpty(); ) {
      Hash id = next.remove();
      EncodedObject encoded = unseen.remove(id);
      // With its id and two lengths.
      if (encoded != null && encoded.bytes().length + 80 <= room) {
        room -= encoded.bytes().length + 80;
        needed.add(encoded);
        if (encoded.object() instanceof Commit commit && !id.equals(tip)) {
          next.add(commit.ancestry().parent());
        } else {
          next.addAll(encoded.object().references());
        }
      }
    }
    return needed;
  }

  private static Buffer message(ByteArrayDataOutput out) {
    byte[] bytes = out.toByteArray();
    return Buffer.buffer(Integer.BYTES + bytes.length).appendInt(bytes.length).appendBytes(bytes);
  }

  private static void write(ByteArrayDataOutput out, int kind, Hold.Id hold) {
    out.writeByte(kind);
    write(out, hold.writer());
    out.writeLong(hold.number());
  }

  private static void write(ByteArrayDataOutput out, UUID id) {
    out.writeLong(id.getMostSignificantBits());
    out.writeLong(id.getLeastSignificantBits());
  }

  private static void write(ByteArrayDataOutput out, byte[] bytes) {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static UUID readId(ByteArrayDataInput in) {
    return new UUID(in.readLong(), in.readLong());
  }

  private static byte[] readBytes(ByteArrayDataInput in) {
    var bytes = new byte[Objects.checkIndex(in.readInt(), MOST_OBJECT_BYTES)];
    in.readFully(bytes);
    return bytes;
  }
}
