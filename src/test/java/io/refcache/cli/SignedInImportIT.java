package io.refcache.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.NodeProcess;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestIssuer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignedInImportIT {
  @Test
  void aSourceWithSignInTakesATokenAsAnEditorSavedIt(@TempDir Path folder) throws IOException {
    try (var issuer = new TestIssuer();
        var source = issuer.protect(new NodeProcess(TestDatabase.create()))) {
      source.set("nessie.server.default-branch", "trunk").start();
      String bearer = "Bearer " + issuer.token("ada");
      source
          .api()
          .withHeader("Authorization", bearer)
          .commitTable("trunk", TestClient.EMPTY, "t")
          .ok();
      Path file = Files.writeString(folder.resolve("token"), "\uFEFF" + bearer + "\r\n");
      var target = TestDatabase.create();

      Run.of(target.settings(), "import", "--from", source.apiUrl()).failedWith("401", "token");
      Run.of(target.settings(), "import", "--from", source.apiUrl(), "--token-file", file)
          .succeeded();

      assertThat(target.query("select name from refs")).containsExactly("trunk");
      assertThat(target.query("select default_branch from repository")).containsExactly("trunk");
    }
  }
}
