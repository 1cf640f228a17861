package io.refcache.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.ThreadMXBean;
import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Damages good input. The properties {@code fuzz.seed} and {@code fuzz.scale} make other runs. */
public final class Fuzzer {
  /** Lengths and numbers at their limits, as fixed and as variable bytes. */
  public static final List<byte[]> NUMBERS =
      Stream.of(
              "00",
              "01",
              "7f",
              "80",
              "ff",
              "7fffffff",
              "80000000",
              "ffffffff",
              "03ffffff",
              "ffffffff07",
              "ffffffff0f",
              "feffffff0f",
              "80808080",
              "ffffffffffffffffff01",
              "feffffffffffffffff01",
              "7fffffffffffffff")
          .map(HexFormat.of()::parseHex)
          .toList();

  /** What means something in a URL, a revision, a key or a number. */
  public static final List<byte[]> SIGNS =
      Stream.of(
              "/",
              "//",
              "/../",
              "@",
              "~",
              "^",
              "*",
              ".",
              "..",
              "-",
              "+",
              "&",
              "=",
              "?",
              ",",
              ";",
              "%",
              "%2",
              "%00",
              "%0A",
              "%1D",
              "%1F",
              "%20",
              "%23",
              "%25",
              "%2F",
              "%7C",
              "%FF",
              "%ED%A0%80",
              "%F0%9F%98%80",
              "0",
              "-1",
              "~0",
              "^3",
              "*0",
              "*-1",
              "2147483648",
              "9223372036854775807",
              "999999999999999999",
              "*9223372036854775807",
              "*%2B1000000000-12-31T23:59:59Z",
              "DETACHED",
              "cafebabe",
              "a".repeat(600))
          .map(text -> text.getBytes(UTF_8))
          .toList();

  public final Random random = new Random(Long.getLong("fuzz.seed", 1));
  private final List<byte[]> pieces;

  public Fuzzer(List<byte[]> pieces) {
    this.pieces = pieces;
  }

  /**
   * Gives {@code test} that many damaged copies of the samples, and names one that it throws at.
   */
  public void run(int rounds, List<byte[]> samples, Consumer<byte[]> test) {
    for (int i = 0; i < rounds * Integer.getInteger("fuzz.scale", 1); i++) {
      byte[] input = damage(samples.get(i % samples.size()));
      try {
        test.accept(input);
      } catch (RuntimeException | Error e) {
        throw new AssertionError("Round " + i + ": " + HexFormat.of().formatHex(input), e);
      }
    }
  }

  /** The bytes that {@code parse} allocates, whether it succeeds or refuses its input. */
  public static long allocatedBy(Runnable parse) {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    try {
      parse.run();
    } catch (RuntimeException refusal) {
      return threads.getCurrentThreadAllocatedBytes() - before;
    }
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  public String damage(String text) {
    return new String(damage(text.getBytes(UTF_8)), UTF_8);
  }

  public byte[] damage(byte[] good) {
    int at = random.nextInt(good.length + 1);
    int left = good.length - at;
    byte[] piece = pieces.get(random.nextInt(pieces.size()));
    var out = new ByteArrayOutputStream();
    out.write(good, 0, at);
    int skipped =
        switch (random.nextInt(8)) {
          case 0 -> left;
          case 1 -> random.nextInt(Math.min(left, 16) + 1);
          case 2 -> {
            int from = random.nextInt(good.length + 1);
            out.write(good, from, random.nextInt(Math.min(good.length - from, 40) + 1));
            yield 0;
          }
          case 3 -> {
            out.write(left == 0 ? 0 : good[at] ^ (1 << random.nextInt(7)));
            yield 1;
          }
          default -> {
            out.writeBytes(piece);
            yield List.of(0, 1, piece.length).get(random.nextInt(3));
          }
        };
    out.write(good, at + Math.min(skipped, left), left - Math.min(skipped, left));
    return random.nextInt(3) == 0 ? damage(out.toByteArray()) : out.toByteArray();
  }
}
