package io.refcache.iceberg.warehouse;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import com.google.common.util.concurrent.Uninterruptibles;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.model.StorageRefusedException;
import io.refcache.model.UnavailableException;
import io.refcache.settings.StorageKind;
import io.refcache.settings.WarehouseSettings;
import io.refcache.support.MemoryAccount;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import org.apache.iceberg.util.Tasks;
import org.apache.iceberg.util.ThreadPools;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkSystemSetting;

/**
 * A root under which tables are kept, and the way to its files. Its clients are made at their first
 * use.
 */
public final class Warehouse {
  private static final int CHUNK_BYTES = 256 * 1024;

  /** The most that S3 lists in one call. */
  private static final int FILES_PER_CALL = 1000;

  private static final int DELETE_ATTEMPTS = 6;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(250);

  private final WarehouseSettings settings;
  private final Location root;
  private final StorageKind kind;
  private final StorageCalls calls;
  private final Duration timeout;
  private volatile Clients clients;

  /** All that is made with one set of credentials. */
  private record Clients(
      WarehouseSettings settings, Supplier<Storage> storage, @Nullable S3Access s3) {}

  Warehouse(WarehouseSettings settings, Location root, Duration timeout, MeterRegistry meters) {
    this.settings = settings;
    this.root = root;
    this.kind = StorageKind.of(root.text()).orElseThrow();
    this.calls = new StorageCalls(settings.name(), timeout, meters);
    this.timeout = timeout;
    this.clients = clientsFor(settings);
  }

  private Clients clientsFor(WarehouseSettings with) {
    Supplier<S3Clients> aws = Suppliers.memoize(() -> new S3Clients(with, timeout));
    return new Clients(
        with,
        Suppliers.memoize(
            () ->
                switch (kind) {
                  case LOCAL -> new LocalStorage();
                  case S3 -> new S3Storage(aws.get().s3);
                  case GCS -> FileIoStorage.gcs(with);
                  case ADLS -> FileIoStorage.adls(with, root);
                }),
        kind == StorageKind.S3 ? new S3Access(with, root, aws, calls) : null);
  }

  /**
   * Changes to other credentials once the store has taken them, and says whether it did. Blocks.
   */
  boolean renew(WarehouseSettings renewed) {
    if (renewed.credentials().equals(clients.settings().credentials())) {
      return false;
    }
    checkArgument(
        renewed.isSameButForCredentials(settings),
        "other options have changed too, which takes a restart");
    Clients candidate = clientsFor(renewed);
    calls.call(StorageCalls.Kind.RESOLVE, () -> candidate.storage().get().hasFiles(root));
    clients = candidate;
    return true;
  }

  private Storage storage() {
    return clients.storage().get();
  }

  public String name() {
    return settings.name();
  }

  public WarehouseSettings settings() {
    return settings;
  }

  /** The root as clients are told it, with no slash at the end. */
  public String location() {
    return settings.location().startsWith("/")
        ? root.text()
        : Location.withoutLastSlash(settings.location());
  }

  public Location root() {
    return root;
  }

  /** Null unless it is on S3. */
  public @Nullable S3Access s3() {
    return clients.s3();
  }

  /** What a client needs to find the storage. It holds no secret, and nothing from a table. */
  public Map<String, String> clientConfig() {
    Map<String, String> options = settings.options();
    Map<String, @Nullable String> config = new TreeMap<>();
    String endpoint = options.getOrDefault("external-endpoint", options.get("endpoint"));
    if (kind == StorageKind.S3) {
      // ClickHouse finds no file unless it ends with a slash.
      config.put(
          "s3.endpoint", endpoint == null ? null : Location.withoutLastSlash(endpoint) + "/");
      config.put("s3.path-style-access", options.get("path-style-access"));
      String region =
          options.getOrDefault(
              "region", options.containsKey("endpoint") ? "us-east-1" : regionOfTheEnvironment());
      config.put("client.region", region);
      config.put("s3.region", region);
      config.put("s3.chunked-encoding-enabled", options.get("chunked-encoding-enabled"));
      // Java's writers delete a file that got no rows, and before 1.10 fail if they may not.
      config.put("s3.delete-enabled", "false");
    } else if (kind == StorageKind.GCS) {
      config.put("gcs.service.host", options.getOrDefault("external-host", options.get("host")));
      config.put("gcs.project-id", options.get("project-id"));
    } else if (kind == StorageKind.ADLS) {
      config.put("adls.connection-string." + root.bucket().replaceFirst(".*@", ""), endpoint);
    }
    config.values().removeIf(Objects::isNull);
    return new TreeMap<>(config);
  }

  /** The rest of AWS's default chain may block. */
  private static @Nullable String regionOfTheEnvironment() {
    return SdkSystemSetting.AWS_REGION.getStringValue().orElse(null);
  }

  /** Empty if a symbolic link leads out of this warehouse. May block. */
  Optional<Location> followLinks(Location location) {
    return kind == StorageKind.LOCAL
        ? calls.call(StorageCalls.Kind.RESOLVE, () -> LocalStorage.followLinks(root, location))
        : Optional.of(location);
  }

  /** Reads a file, inflated if it is gzip, and charges it to the current memory account. */
  public byte[] read(Location file, boolean gzip, int limit) {
    byte[] stored =
        open(
            file,
            (read, in) -> collect(file, limit, () -> read.step(() -> in.readNBytes(CHUNK_BYTES))));
    if (!gzip) {
      return stored;
    }
    // Apart from the call, so that a damaged file is not taken for a failing store.
    try (var in = new GZIPInputStream(new ByteArrayInputStream(stored))) {
      return collect(file, limit, () -> in.readNBytes(CHUNK_BYTES));
    } catch (IOException e) {
      throw new UnreadableFileException(file.text(), "is damaged, or not gzip as its name says");
    }
  }

  private <T> T open(Location file, BiFunction<StorageCalls.Operation, InputStream, T> reader) {
    try (var read = calls.begin(StorageCalls.Kind.READ)) {
      InputStream in = read.step(() -> storage().open(file));
      try {
        return reader.apply(read, in);
      } finally {
        read.release(in);
      }
    }
  }

  private interface Chunks<E extends Exception> {
    byte[] next() throws E;
  }

  private static <E extends Exception> byte[] collect(Location file, int limit, Chunks<E> chunks)
      throws E {
    List<byte[]> all = new ArrayList<>();
    long size = 0;
    for (int count = CHUNK_BYTES; count == CHUNK_BYTES; ) {
      MemoryAccount.current().charge(2L * CHUNK_BYTES);
      byte[] chunk = chunks.next();
      count = chunk.length;
      MemoryAccount.current().release(2L * (CHUNK_BYTES - count));
      size += count;
      if (size > limit) {
        throw new UnreadableFileException(
            file.text(), "is larger than refcache.limits.max-metadata-bytes");
      }
      all.add(chunk);
    }
    byte[] whole = Bytes.concat(all.toArray(byte[][]::new));
    // Only the copy stays.
    MemoryAccount.current().release(whole.length);
    return whole;
  }

  public void write(Location file, byte[] bytes) {
    write(StorageCalls.Kind.WRITE, file, bytes);
  }

  void write(StorageCalls.Kind purpose, Location file, byte[] bytes) {
    calls.call(
        purpose,
        () -> {
          storage().write(file, bytes);
          return true;
        });
  }

  boolean exists(Location file) {
    try {
      open(file, (read, in) -> read.step(in::read));
      return true;
    } catch (UnreadableFileException missing) {
      return false;
    }
  }

  public boolean hasFiles(Location directory) {
    return calls.call(StorageCalls.Kind.RESOLVE, () -> storage().hasFiles(directory));
  }

  /** Judges by the first files of the listing. */
  public boolean hasFileFromBefore(Location directory, Instant time) {
    return calls.call(
        StorageCalls.Kind.LIST,
        () ->
            storage()
                .list(directory)
                .limit(FILES_PER_CALL)
                .anyMatch(file -> file.modifiedMillis() < time.toEpochMilli()));
  }

  /** Hands over the files below a directory, some at a time. */
  public void list(Location directory, Consumer<List<StoredFile>> pages) {
    Iterator<StoredFile> files =
        calls.call(StorageCalls.Kind.LIST, () -> storage().list(directory).iterator());
    while (true) {
      List<StoredFile> page =
          calls.call(
              StorageCalls.Kind.LIST,
              () -> Lists.newArrayList(Iterators.limit(files, FILES_PER_CALL)));
      // Names that end with a slash stand for folders.
      pages.accept(
          page.stream()
              .filter(
                  file ->
                      !file.location().endsWith("/")
                          && file.location().startsWith(directory.asDirectory()))
              .toList());
      if (page.size() < FILES_PER_CALL) {
        return;
      }
    }
  }

  /** Deletes files as {@link #list} names them. Returns only if the store has confirmed all. */
  public void delete(List<String> files) {
    int perCall = calls.call(StorageCalls.Kind.RESOLVE, () -> storage().deletionsPerCall());
    Tasks.foreach(Lists.partition(files, perCall))
        .executeWith(files.size() > perCall ? ThreadPools.getDeleteWorkerPool() : null)
        .stopOnFailure()
        .run(this::deleteBatch);
  }

  /** Each attempt has a deadline of its own. */
  private void deleteBatch(List<String> batch) {
    List<String> left = batch;
    for (int attempt = 1; ; attempt++) {
      List<String> files = left;
      try {
        left = calls.call(StorageCalls.Kind.DELETE, () -> storage().delete(files));
        if (left.isEmpty()) {
          return;
        }
        throw new UnavailableException(
            "The warehouse '%s' did not confirm a deletion, which may have been made in part: the store was too busy for %s"
                .formatted(name(), left.get(0)),
            null);
      } catch (UnavailableException e) {
        if (e instanceof StorageRefusedException || attempt == DELETE_ATTEMPTS) {
          throw e;
        }
      }
      Uninterruptibles.sleepUninterruptibly(FIRST_PAUSE.multipliedBy(1L << (attempt - 1)));
    }
  }
}
