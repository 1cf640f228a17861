package io.refcache.cli.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.model.Hash;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Remembers the two commits of a merge that was refused or tried, for the command that then chooses
 * sides. It is a file in the user's state folder. Without one, a choice holds for the present tips.
 */
final class ShownMerges {
  private static final Duration KEPT = Duration.ofDays(1);

  record Tips(String source, String target) {}

  private final Path file;

  ShownMerges(String server, ApiClient.Reference source, ApiClient.Reference target) {
    String name =
        Hash.digest((server + "\n" + source.name() + "\n" + target.name()).getBytes(UTF_8))
            .toString();
    this.file =
        Path.of(
            System.getenv()
                .getOrDefault("XDG_STATE_HOME", System.getProperty("user.home") + "/.local/state"),
            "refcache",
            "merges",
            name);
  }

  Optional<Tips> recall() {
    try {
      List<String> lines = Files.readAllLines(file);
      return lines.size() == 2
              && Files.getLastModifiedTime(file).toInstant().isAfter(Instant.now().minus(KEPT))
          ? Optional.of(new Tips(lines.get(0), lines.get(1)))
          : Optional.empty();
    } catch (IOException none) {
      return Optional.empty();
    }
  }

  void remember(String source, String target) {
    try {
      Files.createDirectories(file.getParent());
      Files.write(file, List.of(source, target));
    } catch (IOException e) {
      // There is nowhere to write, as in some containers.
    }
  }

  void forget() {
    file.toFile().delete();
  }
}
