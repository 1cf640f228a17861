package io.refcache.settings.files;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * What some files held at one moment, by which a change is noticed. Times would miss a swapped
 * link.
 */
public record FileDigests(Map<Path, HashCode> digests) {
  /** A file that cannot be read is left out, so its return is a change too. */
  public static FileDigests of(Collection<Path> files) {
    Map<Path, HashCode> digests = new HashMap<>();
    for (Path file : files) {
      try {
        digests.put(file, digest(Files.readAllBytes(file)));
      } catch (IOException e) {
        // Whoever reads it for its value says why.
      }
    }
    return new FileDigests(digests);
  }

  static HashCode digest(byte[] content) {
    return Hashing.sha256().hashBytes(content);
  }
}
