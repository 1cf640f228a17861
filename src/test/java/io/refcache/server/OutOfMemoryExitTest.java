package io.refcache.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.Programs;
import io.refcache.testing.Reaper;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutOfMemoryExitTest {
  @ParameterizedTest
  @CsvSource({"G1, full, 3", "Serial, full, 3", "G1, oneTooLarge, 0", "Serial, oneTooLarge, 0"})
  void onlyAFullHeapEndsTheProcess(String collector, String load, int status) throws Exception {
    Process process =
        Reaper.start(
            new ProcessBuilder(
                    Programs.java().toString(),
                    "-Xmx32m",
                    "-XX:+Use" + collector + "GC",
                    "-cp",
                    System.getProperty("java.class.path"),
                    Hog.class.getName(),
                    load)
                .redirectErrorStream(true));

    assertThat(process.waitFor(90, TimeUnit.SECONDS)).isTrue();
    assertThat(process.exitValue()).isEqualTo(status);
    assertThat(
            new String(process.getInputStream().readAllBytes(), UTF_8).contains("Out of memory."))
        .isEqualTo(status == 3);
  }

  /** Catches every error, as the server's libraries do. */
  static final class Hog {
    static Object[] kept = {};

    public static void main(String[] arguments) throws InterruptedException {
      OutOfMemoryExit.install();
      boolean full = arguments[0].equals("full");
      for (int failures = 0; full || failures < 5; ) {
        try {
          kept = new Object[] {kept, new byte[full ? 1024 : 64 << 20]};
        } catch (Throwable swallowed) {
          failures++;
          Thread.sleep(20);
        }
      }
    }
  }
}
