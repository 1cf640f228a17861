package io.refcache.store.embedded;

import com.google.common.io.Resources;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URL;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/** Unpacks the PostgreSQL programs that the build put on the class path. */
public final class PostgresPrograms {
  private static final int OWNER_MAY_EXECUTE = 0100;

  private PostgresPrograms() {}

  static boolean areBundled() {
    return archive() != null;
  }

  /**
   * Returns the {@code bin} folder of the programs, which are unpacked under {@code parent} unless
   * they are there already. Safe when several processes call it at once.
   */
  public static synchronized Path unpack(Path parent) throws IOException {
    URL archive = archive();
    if (archive == null) {
      throw new IOException("This build does not carry " + archiveName());
    }
    byte[] packed = Resources.toByteArray(archive);
    var checksum = new CRC32();
    checksum.update(packed);
    Path target = parent.resolve("programs-" + Long.toHexString(checksum.getValue()));
    Files.createDirectories(parent);
    try (var channel =
            FileChannel.open(
                parent.resolve("programs.lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE);
        var ignored = channel.lock()) {
      if (!Files.exists(target)) {
        // The rename keeps a half-written copy from ever being run.
        Path partial = parent.resolve("programs.partial");
        extract(packed, partial);
        Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
      }
    }
    return target.resolve("bin");
  }

  private static void extract(byte[] packed, Path folder) throws IOException {
    try (var tar = new TarArchiveInputStream(new XZInputStream(new ByteArrayInputStream(packed)))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        Path file = entry.resolveIn(folder);
        if (entry.isDirectory()) {
          Files.createDirectories(file);
          continue;
        }
        Files.createDirectories(file.getParent());
        Files.deleteIfExists(file);
        if (entry.isSymbolicLink()) {
          Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
        } else {
          Files.copy(tar, file);
          file.toFile().setExecutable((entry.getMode() & OWNER_MAY_EXECUTE) != 0);
        }
      }
    }
  }

  private static @Nullable URL archive() {
    return PostgresPrograms.class.getResource("/" + archiveName());
  }

  private static String archiveName() {
    String name = System.getProperty("os.name");
    if (name.startsWith("Windows")) {
      return "postgres-windows-x86_64.txz";
    }
    String system = name.startsWith("Mac") ? "darwin" : "linux";
    String processor =
        switch (System.getProperty("os.arch")) {
          case "amd64", "x86_64" -> "x86_64";
          case "aarch64" -> "arm_64";
          default -> System.getProperty("os.arch");
        };
    String library = Files.exists(Path.of("/etc/alpine-release")) ? "-alpine_linux" : "";
    return "postgres-" + system + "-" + processor + library + ".txz";
  }
}
