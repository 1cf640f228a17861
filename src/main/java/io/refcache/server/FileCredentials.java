package io.refcache.server;

import io.quarkus.arc.Unremovable;
import io.quarkus.credentials.CredentialsProvider;
import io.refcache.model.UnavailableException;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The datasource's credentials provider. Its name is a folder, such as a mounted Secret. */
@Singleton
@Unremovable
final class FileCredentials implements CredentialsProvider {
  @Override
  public Map<String, String> getCredentials(String folder) {
    try {
      String password = firstLine(Path.of(folder, "password"));
      Path username = Path.of(folder, "username");
      return Files.exists(username)
          ? Map.of(USER_PROPERTY_NAME, firstLine(username), PASSWORD_PROPERTY_NAME, password)
          : Map.of(PASSWORD_PROPERTY_NAME, password);
    } catch (IOException e) {
      throw new UnavailableException("This node cannot read its database's credentials.", e);
    }
  }

  /** On the caller's thread, so that a lease does not wait for one of Quarkus's workers. */
  @Override
  public Uni<Map<String, String>> getCredentialsAsync(String folder) {
    return Uni.createFrom().item(getCredentials(folder));
  }

  /** Editors add a line end, and some a byte-order mark. */
  private static String firstLine(Path file) throws IOException {
    return Files.readString(file).replace("\uFEFF", "").lines().findFirst().orElse("");
  }
}
