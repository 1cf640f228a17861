package io.refcache.cli;

import io.refcache.tools.MaintenanceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A bearer token for another server. */
public final class TokenOptions {
  @Option(
      names = "--token",
      paramLabel = "TOKEN",
      description = "A bearer token. Other users of the machine can see it.")
  @Nullable String token;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description =
          "A file that holds the token. It is read for each request, so it can be renewed.")
  @Nullable Path file;

  public Optional<String> read() {
    if (token != null && file != null) {
      throw new MaintenanceException("Give --token or --token-file, not both.");
    }
    try {
      return Optional.ofNullable(file != null ? Files.readString(file) : token)
          .map(TokenOptions::clean);
    } catch (CharacterCodingException e) {
      throw new MaintenanceException(file + " is not UTF-8 text.", e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String clean(String text) {
    String token = text.replaceFirst("^\uFEFF?\\s*(?i:Bearer\\s+)?", "").strip();
    // Checked here, because the HTTP client would quote a bad one in its message.
    if (!token.matches("[!-~]+")) {
      throw new MaintenanceException("The token must be one word of printable ASCII.");
    }
    return token;
  }
}
