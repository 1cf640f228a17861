package io.refcache.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each mistake gets one line that names it. */
class MistakesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          verfy                                   | verfy
          refs                                    | Missing required subcommand
          export                                  | FILE
          export -                                | not to standard output
          cleanup --grace 7                       | needs a unit
          cleanup --grace 6M                      | minutes or months
          cleanup --grace week                    | a duration such as
          cleanup --dryrun                        | --dryrun
          import                                  | either a FILE
          import http://127.0.0.1:1/api/v2        | --from URL
          import nothing.gz                       | nothing.gz does not exist
          import --from 127.0.0.1:1               | http://host:port
          import --from http://me:secret@127.0.0.1:1 | must not hold a user name
          status --url http://127.0.0.1:1 --token-file nothing | nothing does not exist
          verify                                  | There is no embedded database
          """)
  void inTheArguments(String command, String fragment) {
    var settings = Map.of("refcache.embedded.directory", folder.resolve("data").toString());

    Run run = Run.of(settings, (Object[]) command.split(" ")).failedWith(fragment);

    assertThat(run.err()).doesNotContain("secret");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void inAFileName() {
    Run.of(Map.of(), "export", "a\0b").failedWith("is no file name");
  }

  @Test
  void inTheProtocolOfAServer() throws IOException {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      new Thread(() -> greetLikeAMailServer(server)).start();

      Run.of(Map.of(), "import", "--from", "http://127.0.0.1:" + server.getLocalPort())
          .failedWith("No answer from", "Invalid Http response");
    }
  }

  private static void greetLikeAMailServer(ServerSocket server) {
    try (var client = server.accept()) {
      client.getOutputStream().write("220 ready\r\n".getBytes(US_ASCII));
      client.getInputStream().readAllBytes();
    } catch (IOException e) {
      // The command has hung up.
    }
  }

  @Test
  void inTheSettingsOrAnAddress() {
    String nobody = "127.0.0.1:" + Ports.free();
    Run.of(Map.of("refcache.lease.trem", "1s"), "verify").failedWith("did you mean");
    Run.of(Map.of("quarkus.datasource.jdbc.url", "jdbc:postgresql://" + nobody + "/x"), "verify")
        .failedWith("Cannot use the database", "refused");

    Run run = Run.of(Map.of(), "status", "--json", "--url", "http://" + nobody + "/status/");

    assertThat(run.failedWith(nobody, "cannot connect").json().has("error")).isTrue();
  }
}
