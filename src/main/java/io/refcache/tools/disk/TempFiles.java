package io.refcache.tools.disk;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.refcache.tools.Failures;
import io.refcache.tools.MaintenanceException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The temporary files of one piece of work. On Unix a file loses its name as soon as it is open, so
 * its space comes back however the process ends.
 */
public final class TempFiles implements AutoCloseable {
  private final Path folder;
  private final Set<FileChannel> open = new HashSet<>();

  /** Uses the JVM's temporary folder. */
  public TempFiles() {
    this(Path.of(System.getProperty("java.io.tmpdir")));
  }

  TempFiles(Path folder) {
    this.folder = folder;
  }

  FileChannel create() {
    if (!Files.isDirectory(folder)) {
      throw failure(new IOException("there is no such folder"));
    }
    try {
      Path name = Files.createTempFile(folder, "refcache-", ".tmp");
      FileChannel file = FileChannel.open(name, READ, WRITE, DELETE_ON_CLOSE);
      open.add(file);
      return file;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void delete(FileChannel file) {
    open.remove(file);
    try {
      file.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  MaintenanceException failure(IOException cause) {
    return new MaintenanceException(
        ("Cannot keep temporary files in %s (%s)."
                + " Name a folder that has room with the Java option -Djava.io.tmpdir=FOLDER.")
            .formatted(folder, Failures.explain(cause)),
        cause);
  }

  /** Reads from the file's position. Closing the stream would close the file. */
  static DataInputStream input(FileChannel file) {
    return new DataInputStream(new BufferedInputStream(Channels.newInputStream(file)));
  }

  /** Writes from the file's position. Closing the stream would close the file. */
  static DataOutputStream output(FileChannel file) {
    return new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
  }

  @Override
  public void close() {
    List.copyOf(open).forEach(this::delete);
  }
}
