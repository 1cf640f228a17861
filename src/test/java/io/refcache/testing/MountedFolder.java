package io.refcache.testing;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;

/** Files that change together, by the swap of one link, as those of a Secret do in a pod. */
public final class MountedFolder {
  private final Path path;
  private Map<String, String> files = Map.of();

  public MountedFolder(Path path) {
    this.path = path;
    try {
      Files.createDirectories(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path path() {
    return path;
  }

  public Map<String, String> files() {
    return files;
  }

  /** Keeps the other files. */
  public void put(Map<String, String> changed) {
    var all = new HashMap<>(files);
    all.putAll(changed);
    replace(all);
  }

  public void replace(Map<String, String> all) {
    if (all.equals(files)) {
      return;
    }
    try {
      Path version = Files.createTempDirectory(path, "..version");
      for (var file : all.entrySet()) {
        Files.writeString(version.resolve(file.getKey()), file.getValue());
      }
      Files.move(
          Files.createSymbolicLink(path.resolve("..next"), version.getFileName()),
          path.resolve("..data"),
          StandardCopyOption.ATOMIC_MOVE);
      for (String name : Sets.symmetricDifference(all.keySet(), files.keySet())) {
        if (!Files.deleteIfExists(path.resolve(name))) {
          Files.createSymbolicLink(path.resolve(name), Path.of("..data", name));
        }
      }
      files = Map.copyOf(all);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
