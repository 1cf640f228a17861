package io.refcache.iceberg.warehouse;

import static io.refcache.testing.Fuzzer.allocatedBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.model.TooLargeException;
import io.refcache.support.MemoryAccount;
import io.refcache.support.MemoryBudget;
import io.refcache.testing.Fuzzer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AvroSizeTest {
  private static final int BUDGET = 16 << 20;
  private static final Schema BYTES =
      SchemaBuilder.record("r").fields().requiredBytes("b").endRecord();

  @ParameterizedTest
  @ValueSource(strings = {"deflate", "zstandard", "snappy", "bzip2", "xz"})
  void aBlockThatInflatesIsRefusedBeforeItHas(String codec) {
    var zeros =
        ByteBuffer.allocate(4 + (8 << 20)).put(HexFormat.of().parseHex("80808008")).rewind();
    byte[] small = file(BYTES, codec, ByteBuffer.wrap(new byte[] {2, 7}));
    byte[] large = file(BYTES, codec, zeros);

    assertThat(measure(small).whileOpen()).isLessThan(100_000);
    assertThatThrownBy(() -> measure(large)).isInstanceOf(TooLargeException.class);
  }

  @Test
  void aSchemaThatGrowsWhenItIsExpandedIsRefused() {
    Schema doubling = BYTES;
    for (int level = 0; level < 8; level++) {
      var fields = SchemaBuilder.record("r" + level).fields();
      for (int i = 0; i < 20; i++) {
        fields.name("f" + i).type(doubling).noDefault();
      }
      doubling = fields.endRecord();
    }
    var many = SchemaBuilder.record("many").fields();
    for (int i = 0; i < 1000; i++) {
      many.requiredInt("f" + i);
    }
    Schema longName =
        SchemaBuilder.record("r")
            .fields()
            .name("x".repeat(20_000))
            .type(many.endRecord())
            .noDefault()
            .endRecord();

    for (Schema schema : List.of(doubling, longName)) {
      assertThatThrownBy(() -> measure(file(schema, "null"))).isInstanceOf(TooLargeException.class);
    }
  }

  @Test
  void aLengthOrCountThatTheFileCannotHoldIsRefused() {
    Schema nulls =
        SchemaBuilder.record("r")
            .fields()
            .name("a")
            .type()
            .array()
            .items()
            .nullType()
            .noDefault()
            .endRecord();
    for (Schema schema : List.of(BYTES, nulls)) {
      byte[] file = file(schema, "null", ByteBuffer.wrap(HexFormat.of().parseHex("f0ffffff0700")));

      assertThatThrownBy(() -> measure(file)).isInstanceOf(IllegalArgumentException.class);
    }
  }

  /** Iceberg's own reader is the judge. */
  @Test
  void noDamagedManifestThatPassesTakesMuchMoreThanItWasCharged() throws IOException {
    var io = new InMemoryFileIO();
    var table =
        new org.apache.iceberg.Schema(Types.NestedField.optional(1, "a", Types.StringType.get()));
    PartitionSpec spec = PartitionSpec.builderFor(table).identity("a").build();
    var writer =
        ManifestFiles.write(
            2,
            spec,
            io.newOutputFile("m.avro"),
            1L,
            Map.of("write.avro.compression-codec", "uncompressed"));
    try (writer) {
      Map<Integer, Long> counts = Map.of(1, 5L);
      Map<Integer, ByteBuffer> bounds = Map.of(1, ByteBuffer.allocate(3));
      for (int i = 0; i < 60; i++) {
        writer.add(
            DataFiles.builder(spec)
                .withPath(i + ".parquet")
                .withPartitionPath("a=x")
                .withFileSizeInBytes(1)
                .withMetrics(new Metrics(5L, counts, counts, counts, null, bounds, bounds))
                .build());
      }
    }
    ManifestFile manifest = writer.toManifestFile();
    byte[] good = io.newInputFile("m.avro").newStream().readAllBytes();
    ManifestFiles.read(manifest, io, Map.of(0, spec)).forEach(file -> {});
    var passed = new AtomicInteger();

    new Fuzzer(Fuzzer.NUMBERS)
        .run(
            3000,
            List.of(good),
            damaged -> {
              long allocated =
                  allocatedBy(
                      () -> {
                        measure(damaged);
                        passed.incrementAndGet();
                        io.addFile("m.avro", damaged);
                        ManifestFiles.read(manifest, io, Map.of(0, spec)).forEach(file -> {});
                      });
              assertThat(allocated).isLessThan(BUDGET);
            });

    assertThat(passed).hasValueBetween(30, 2000 * Integer.getInteger("fuzz.scale", 1));
  }

  private static AvroSize measure(byte[] file) {
    var size = new AtomicReference<AvroSize>();
    new MemoryAccount(new MemoryBudget(BUDGET), () -> false)
        .run(
            () -> {
              try {
                size.set(AvroSize.of(file, 1L << 30));
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    return size.get();
  }

  private static byte[] file(Schema schema, String codec, ByteBuffer... records) {
    var bytes = new ByteArrayOutputStream();
    try (var writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer.setCodec(CodecFactory.fromString(codec)).create(schema, bytes);
      for (ByteBuffer record : records) {
        writer.appendEncoded(record);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
