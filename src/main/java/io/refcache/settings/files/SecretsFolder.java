package io.refcache.settings.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The folder {@code secrets.d}, as a mounted Secret fills it: each file's name is a setting's or a
 * variable's, and its content is the value.
 */
final class SecretsFolder {
  static final String NAME = "secrets.d";

  /** Above variables, which cannot be renewed, and below {@code -D}. */
  private static final int ORDINAL = 310;

  private SecretsFolder() {}

  /** Without hidden files, among which Kubernetes keeps its own, and editors' backups. */
  static List<Path> files(Path workingDirectory) throws IOException {
    Path folder = workingDirectory.resolve(NAME);
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(Files::isRegularFile)
          .filter(file -> !file.getFileName().toString().matches("[.].*|.*~"))
          .sorted()
          .toList();
    }
  }

  static FileSource source(Path file, byte[] content) {
    String name = file.getFileName().toString();
    return new FileSource.OfVariables(
        SettingsFile.ofOneValue(NAME + "/" + name, name, content), ORDINAL);
  }
}
