package io.refcache.model.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.model.Ancestry;
import io.refcache.model.Commit;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.model.StoredObject;
import io.refcache.testing.Fuzzer;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.IcebergView;
import org.projectnessie.model.ImmutableDeltaLakeTable;
import org.projectnessie.model.ImmutableUDF;
import org.projectnessie.model.Namespace;

class ObjectCodecTest {
  private static final UUID ID = new UUID(1, 2);
  private static final Hash OTHER = Hash.parse("cafebabe");
  private static final List<IndexEntry> ENTRIES =
      List.of(
          new IndexEntry("a\0😀", OTHER, Content.Type.ICEBERG_TABLE, ID),
          IndexEntry.removal("a\0😁"));

  static Stream<EncodedObject> objects() {
    var meta =
        CommitMeta.builder()
            .message("Grüße")
            .committer("job")
            .commitTime(Instant.ofEpochSecond(5, 7))
            .addAllAuthors("one", "two")
            .addAllSignedOffBy("three")
            .putAllProperties("k", List.of("v", "w"))
            .build();
    var ancestry = new Ancestry(OTHER, List.of(OTHER), Hash.EMPTY, 3, 9, Instant.EPOCH, 4);
    Stream<EncodedObject> contents =
        Stream.of(
                IcebergTable.of("s3://t", Long.MAX_VALUE, 1, 2, 3),
                IcebergView.of("s3://v", 1, 2),
                Namespace.of(Map.of("owner", "sales"), "a", "b.c"),
                ImmutableUDF.builder().metadataLocation("s3://f").versionId("1").build(),
                ImmutableDeltaLakeTable.builder().addMetadataLocationHistory("s3://d").build())
            .map(content -> ObjectCodec.encodeContent(content.withId(ID.toString())));
    return Stream.concat(
        contents,
        Stream.of(
            ObjectCodec.encodeNode(0, ENTRIES),
            ObjectCodec.encodeNewCommit(
                new Commit(Hash.EMPTY, ancestry, OTHER, ENTRIES, Hash.EMPTY, meta, 1))));
  }

  @Test
  void anyDamageIsNoticedAndTakesLittleMemory() {
    List<byte[]> good = objects().map(EncodedObject::bytes).toList();
    good.forEach(bytes -> ObjectCodec.decode(OTHER, bytes));

    new Fuzzer(Fuzzer.NUMBERS)
        .run(
            20_000,
            good,
            damaged -> {
              Runnable decode =
                  () -> {
                    try {
                      assertThat(ObjectCodec.isIntact(ObjectCodec.decode(OTHER, damaged), damaged))
                          .isFalse();
                    } catch (RuntimeException e) {
                      assertThat(e).hasMessageStartingWith("Object cafebabe cannot be read");
                    }
                  };
              assertThat(Fuzzer.allocatedBy(decode)).isLessThan(16 << 20);
            });
  }

  /** An empty map alone takes 56 bytes, and its entry in another 40. */
  @Test
  @SuppressWarnings("deprecation")
  void aContentWeighsAsMuchAsItsMapsDo() {
    Map<String, Object> nested = Map.of();
    for (int i = 0; i < 90; i++) {
      nested = Map.of("a", nested);
    }
    IcebergTable plain = IcebergTable.of("s3://{[,]}", 1, 2, 3, 4, ID.toString());
    EncodedObject heavy =
        ObjectCodec.encodeContent(IcebergTable.builder().from(plain).metadata(nested).build());

    assertThat(heavy.object().heapBytes()).isGreaterThan(90 * 96);
    assertThat(ObjectCodec.heapToDecode(heavy.bytes())).isGreaterThan(heavy.object().heapBytes());
    assertThat(ObjectCodec.encodeContent(plain).object().heapBytes()).isLessThan(1000);
  }

  /** Each key repeats the one before it, for four bytes. */
  @Test
  void keysThatWouldTakeFarMoreThanTheirBytesAreRefused() {
    for (int length : List.of(1000, 100_000)) {
      IndexEntry one = IndexEntry.removal("k".repeat(length) + "1");
      IndexEntry other = IndexEntry.removal("k".repeat(length) + "2");
      int count = 10_000_000 / length;
      byte[] bytes =
          ObjectCodec.encodeNode(
                  0, IntStream.range(0, count).mapToObj(i -> i % 2 == 0 ? one : other).toList())
              .bytes();

      assertThatThrownBy(() -> ObjectCodec.decode(OTHER, bytes))
          .hasMessageContaining("keys are longer");
    }
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("objects")
  void survivesStorageAndShowsDamage(EncodedObject encoded) {
    Hash id = encoded.object().id();
    byte[] bytes = encoded.bytes();
    StoredObject decoded = ObjectCodec.decode(id, bytes);

    assertThat(decoded).isEqualTo(encoded.object());
    assertThat(ObjectCodec.encode(decoded).bytes()).isEqualTo(bytes);
    assertThat(ObjectCodec.isIntact(decoded, bytes)).isTrue();
    byte[] cut = Arrays.copyOf(bytes, bytes.length - 1);
    assertThat(ObjectCodec.isIntact(decoded, cut)).isFalse();
    assertThatThrownBy(() -> ObjectCodec.decode(id, cut)).hasMessageContaining(id.toString());
  }

  @Test
  void keepsTheFormatThatDatabasesHold() {
    byte[] table = ObjectCodec.encodeContent(IcebergTable.of("m", 1, 2, 3, 4, "i")).bytes();
    assertThat(table)
        .asString(ISO_8859_1)
        .isEqualTo(
            "\1\3o{\"type\":\"ICEBERG_TABLE\",\"id\":\"i\",\"metadataLocation\":\"m\",\"schemaId\":2,"
                + "\"snapshotId\":1,\"sortOrderId\":4,\"specId\":3}");
    assertThat(ObjectCodec.encodeNode(0, ENTRIES).bytes())
        .asHexString()
        .isEqualTo(
            "01020002"
                + "00066100F09F988004CAFEBABE0101000000000000000200000000000000"
                + "0501810000");
  }

  @Test
  void theOrderOfPropertiesDoesNotChangeAValue() {
    var reversed = new LinkedHashMap<>(Map.of("b", "2"));
    reversed.put("a", "1");
    var sorted = new LinkedHashMap<>(Map.of("a", "1"));
    sorted.put("b", "2");

    assertThat(ObjectCodec.encodeContent(Namespace.of(reversed, "n")).object().id())
        .isEqualTo(ObjectCodec.encodeContent(Namespace.of(sorted, "n")).object().id());
  }

  @Test
  void refusesANewerFormat() {
    assertThatThrownBy(() -> ObjectCodec.decode(OTHER, new byte[] {2, 1}))
        .hasMessageContaining("format version 2");
  }
}
