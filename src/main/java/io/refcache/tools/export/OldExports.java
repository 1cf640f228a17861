package io.refcache.tools.export;

import static java.util.Objects.requireNonNull;

import io.refcache.tools.MaintenanceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps a folder of backups to a number of files. */
public final class OldExports {
  private OldExports() {}

  /**
   * Deletes the oldest files beside {@code newest} that are whole exports of the same repository,
   * until {@code keep} are left with that one. Returns them.
   */
  public static List<Path> delete(Path newest, int keep) throws IOException {
    Path own = newest.toRealPath();
    Instant repository = ExportReader.createdAt(own).orElseThrow();
    List<Path> old;
    try (Stream<Path> all = Files.list(requireNonNull(own.getParent()))) {
      old =
          all.filter(
                  file -> !file.equals(own) && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
              // One that is being written, or was when its job was killed, is no backup.
              .filter(file -> !file.toString().endsWith(Export.PARTIAL))
              .filter(file -> ExportReader.createdAt(file).equals(Optional.of(repository)))
              .sorted(
                  Comparator.comparingLong((Path file) -> file.toFile().lastModified()).reversed())
              .toList();
    }
    // A damaged one takes no good one's place.
    List<Path> surplus =
        old.size() < keep
            ? List.of()
            : old.stream().filter(OldExports::isWhole).skip(keep - 1L).toList();
    for (Path file : surplus) {
      Files.delete(file);
    }
    return surplus;
  }

  private static boolean isWhole(Path file) {
    try {
      ExportReader.read(file, (id, bytes) -> {});
      return true;
    } catch (IOException | MaintenanceException e) {
      return false;
    }
  }
}
