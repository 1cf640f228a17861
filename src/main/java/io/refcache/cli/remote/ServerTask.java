package io.refcache.cli.remote;

import io.refcache.cli.Addresses;
import io.refcache.cli.CommandContext;
import io.refcache.cli.Task;
import io.refcache.cli.output.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * A command that talks to a server's public port, and so needs no database and obeys the access
 * rules.
 */
abstract class ServerTask extends Task {
  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "The server. Default: $$REFCACHE_URL, or http://localhost:19120.")
  @Nullable String url;

  @Mixin ClientCredentials signIn = new ClientCredentials();

  abstract void run(ApiClient api, Terminal out) throws InterruptedException;

  @Override
  protected final void run(CommandContext context, Terminal out) throws InterruptedException {
    String root =
        Addresses.root(
            ClientCredentials.or(url, "REFCACHE_URL").orElse("http://localhost:19120"),
            "/api(/v[12])?|/iceberg");
    run(new ApiClient(root, signIn::bearer), out);
  }

  /** For a revision that may be given as a word or with {@code --ref}. */
  final @Nullable String either(@Nullable String word, @Nullable String option) {
    if (word != null && option != null) {
      throw usage("Give the revision as a word or with --ref, not both");
    }
    return word != null ? word : option;
  }
}
