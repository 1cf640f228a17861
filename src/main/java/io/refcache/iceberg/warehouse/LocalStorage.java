package io.refcache.iceberg.warehouse;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** A folder that the server and its clients all see under the same path. */
final class LocalStorage implements Storage {
  @Override
  public InputStream open(Location file) throws IOException {
    return Files.newInputStream(pathOf(file), LinkOption.NOFOLLOW_LINKS);
  }

  @Override
  public void write(Location file, byte[] bytes) throws IOException {
    Path folder = pathOf(file.parent());
    Path existing = nearestExisting(folder);
    Files.createDirectories(folder);
    Path partial = folder.resolve("." + UUID.randomUUID() + ".partial");
    try {
      // With SYNC, each 8 KiB would wait for the disk.
      Files.write(partial, bytes, StandardOpenOption.CREATE_NEW);
      force(partial);
      Files.move(partial, pathOf(file), StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
    // A new name is durable only once the folder that holds it is.
    for (Path each = folder; each != null && each.startsWith(existing); each = each.getParent()) {
      force(each);
    }
  }

  private static void force(Path path) throws IOException {
    try (var channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }

  @Override
  public boolean hasFiles(Location directory) throws IOException {
    if (!Files.exists(pathOf(directory))) {
      return false;
    }
    try (Stream<Path> all = Files.walk(pathOf(directory))) {
      return !all.allMatch(Files::isDirectory);
    }
  }

  @Override
  public Stream<StoredFile> list(Location directory) throws IOException {
    return Files.exists(pathOf(directory)) ? filesAt(pathOf(directory)) : Stream.empty();
  }

  /** Unlike {@link Files#walk}, it passes over what a writer removes meanwhile. */
  private static Stream<StoredFile> filesAt(Path start) {
    Iterable<Path> paths = MoreFiles.fileTraverser().depthFirstPreOrder(start);
    return Streams.stream(paths)
        .mapMulti(
            (path, files) -> {
              try {
                var file =
                    Files.readAttributes(
                        path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                if (file.isRegularFile()) {
                  files.accept(
                      new StoredFile(
                          "file://" + path, file.size(), file.lastModifiedTime().toMillis()));
                }
              } catch (NoSuchFileException removedMeanwhile) {
                return;
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }

  @Override
  public int deletionsPerCall() {
    return 1000;
  }

  @Override
  public List<String> delete(List<String> files) throws IOException {
    for (String file : files) {
      Files.deleteIfExists(pathOf(new Location(file)));
    }
    return List.of();
  }

  /** Where a location below {@code root} really is; empty if a symbolic link leads out of that. */
  static Optional<Location> followLinks(Location root, Location location) throws IOException {
    try {
      Path realRoot = realPath(pathOf(root));
      Path real = realPath(pathOf(location));
      return real.startsWith(realRoot)
          ? Location.parse(root.asDirectory() + realRoot.relativize(real))
          : Optional.empty();
    } catch (NoSuchFileException | InvalidPathException brokenLinkOrName) {
      return Optional.empty();
    }
  }

  private static Path realPath(Path path) throws IOException {
    Path existing = nearestExisting(path);
    return existing.toRealPath().resolve(existing.relativize(path));
  }

  private static Path nearestExisting(Path path) {
    return Files.exists(path, LinkOption.NOFOLLOW_LINKS)
        ? path
        : nearestExisting(requireNonNull(path.getParent()));
  }

  private static Path pathOf(Location location) {
    return Path.of("/" + location.path());
  }
}
