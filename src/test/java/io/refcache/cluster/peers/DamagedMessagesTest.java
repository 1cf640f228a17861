package io.refcache.cluster.peers;

import static io.refcache.testing.Fuzzer.allocatedBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.cluster.coherence.Hold;
import io.refcache.cluster.coherence.Release;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import io.refcache.model.RefType;
import io.refcache.model.codec.ObjectCodec;
import io.refcache.testing.Fuzzer;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class DamagedMessagesTest {
  private static final Hold HOLD = new Hold(new Hold.Id(new UUID(1, 2), 3), List.of("main"), false);

  @Test
  void aChannelPassesOnNoDamagedObjectAndTakesLittleMemory() {
    EncodedObject node =
        ObjectCodec.encodeNode(1, List.of(IndexEntry.pointer("a", Hash.parse("cafebabe"))));
    var tip =
        new Release.NewTip(
            new UUID(4, 5),
            6,
            new RefLookup.Found(new Ref("main", RefType.BRANCH, node.object().id(), 7)),
            List.of(node));
    byte[] good =
        ChannelMessages.encode(
                List.of(new Release(HOLD.id(), null), new Release(HOLD.id(), tip)), HOLD, true)
            .getBytes();
    List<Release> releases = new ArrayList<>();
    List<RuntimeException> failures = new ArrayList<>();

    new Fuzzer(Fuzzer.NUMBERS)
        .run(
            10_000,
            List.of(good),
            damaged -> {
              var parser =
                  ChannelMessages.parser(
                      message -> ChannelMessages.decode(message, releases::add, hold -> {}),
                      failures::add);
              assertThat(allocatedBy(() -> parser.handle(Buffer.buffer(damaged))))
                  .isLessThan(8 << 20);
            });

    assertThat(failures).isNotEmpty();
    assertThat(
            releases.stream()
                .filter(each -> each.newTip() != null)
                .flatMap(each -> each.newTip().objects().stream()))
        .isNotEmpty()
        .allMatch(each -> each.object().equals(node.object()));
  }

  @Test
  void aHoldInJsonIsWholeOrRefused() {
    List<Hold> taken = new ArrayList<>();

    new Fuzzer(Fuzzer.SIGNS)
        .run(
            5000,
            List.of(Messages.encode(HOLD).getBytes()),
            damaged ->
                assertThat(allocatedBy(() -> taken.add(Messages.hold(Buffer.buffer(damaged)))))
                    .isLessThan(32 << 20));

    assertThat(taken)
        .isNotEmpty()
        .allMatch(hold -> Messages.hold(Messages.encode(hold)).equals(hold));
  }
}
