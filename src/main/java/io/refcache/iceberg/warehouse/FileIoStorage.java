package io.refcache.iceberg.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.auth.Credentials;
import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.OAuth2Credentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import com.google.auth.oauth2.UserCredentials;
import com.google.cloud.NoCredentials;
import com.google.cloud.storage.StorageOptions;
import com.google.common.collect.Streams;
import io.refcache.settings.WarehouseSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.azure.AzureProperties;
import org.apache.iceberg.azure.adlsv2.ADLSFileIO;
import org.apache.iceberg.gcp.GCPProperties;
import org.apache.iceberg.gcp.gcs.GCSFileIO;
import org.apache.iceberg.io.SupportsPrefixOperations;

/**
 * Google Cloud Storage and Azure Data Lake Storage, through Iceberg's own {@code FileIO}s.
 *
 * @param deleter calls the store's own client, since those {@code FileIO}s hide a refused deletion
 */
record FileIoStorage(SupportsPrefixOperations io, Consumer<Location> deleter) implements Storage {
  static Storage gcs(WarehouseSettings settings) {
    var options =
        StorageOptions.http()
            .setProjectId(settings.options().getOrDefault("project-id", "unused"))
            .setCredentials(googleCredentials(settings));
    if (settings.option("host") != null) {
      options.setHost(settings.option("host"));
    }
    var client = options.build().getService();
    var io = new GCSFileIO(() -> client);
    // The default would take 16 MiB for every write.
    io.initialize(
        Map.of(
            GCPProperties.GCS_CHANNEL_WRITE_CHUNK_SIZE,
            Integer.toString(256 << 10),
            GCPProperties.GCS_CHANNEL_READ_CHUNK_SIZE,
            Integer.toString(256 << 10)));
    return new FileIoStorage(io, file -> client.delete(file.bucket(), file.path()));
  }

  static Storage adls(WarehouseSettings settings, Location root) {
    String host = root.bucket().replaceFirst(".*@", "");
    Map<String, String> properties = new HashMap<>();
    BiConsumer<String, String> copy =
        (option, property) -> {
          if (settings.option(option) != null) {
            properties.put(property, settings.option(option));
          }
        };
    copy.accept("endpoint", AzureProperties.ADLS_CONNECTION_STRING_PREFIX + host);
    if (!"APPLICATION_DEFAULT".equals(settings.option("auth-type"))) {
      copy.accept("account.name", AzureProperties.ADLS_SHARED_KEY_ACCOUNT_NAME);
      copy.accept("account.secret", AzureProperties.ADLS_SHARED_KEY_ACCOUNT_KEY);
      copy.accept("sas-token.key", AzureProperties.ADLS_SAS_TOKEN_PREFIX + host);
    }
    var io = new ADLSFileIO();
    io.initialize(properties);
    return new FileIoStorage(
        io, file -> io.client(root.asDirectory()).deleteFileIfExists(file.path()));
  }

  private static Credentials googleCredentials(WarehouseSettings settings) {
    var json =
        new ByteArrayInputStream(
            settings.options().getOrDefault("auth-credentials-json.key", "").getBytes(UTF_8));
    try {
      return switch (settings.options().getOrDefault("auth-type", "NONE")) {
        case "USER" -> UserCredentials.fromStream(json);
        case "SERVICE_ACCOUNT" -> ServiceAccountCredentials.fromStream(json);
        case "ACCESS_TOKEN" ->
            OAuth2Credentials.create(
                AccessToken.newBuilder()
                    .setTokenValue(
                        requireNonNull(
                            settings.option("oauth2-token.token"), "oauth2-token is not set"))
                    .build());
        case "APPLICATION_DEFAULT" -> GoogleCredentials.getApplicationDefault();
        default -> NoCredentials.getInstance();
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public InputStream open(Location file) throws IOException {
    var input = io.newInputFile(file.text());
    if (!input.exists()) {
      throw new NoSuchFileException(file.text());
    }
    return input.newStream();
  }

  @Override
  public void write(Location file, byte[] bytes) throws IOException {
    try (OutputStream out = io.newOutputFile(file.text()).createOrOverwrite()) {
      out.write(bytes);
    }
  }

  @Override
  public boolean hasFiles(Location directory) {
    return io.listPrefix(directory.asDirectory()).iterator().hasNext();
  }

  @Override
  public Stream<StoredFile> list(Location directory) {
    // Azure's listing gives paths without the scheme and the container.
    String root =
        directory.text().substring(0, directory.text().length() - directory.path().length());
    return Streams.stream(io.listPrefix(directory.asDirectory()))
        .map(
            file ->
                new StoredFile(
                    file.location().contains("://") ? file.location() : root + file.location(),
                    file.size(),
                    file.createdAtMillis()));
  }

  @Override
  public int deletionsPerCall() {
    return 1;
  }

  @Override
  public List<String> delete(List<String> files) {
    files.forEach(file -> deleter.accept(new Location(file)));
    return List.of();
  }
}
