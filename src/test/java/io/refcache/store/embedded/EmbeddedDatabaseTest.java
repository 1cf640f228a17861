package io.refcache.store.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.refcache.testing.Reaper;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestServer;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class EmbeddedDatabaseTest {
  private static final Path FOLDER = Reaper.temporaryFolder("embedded").resolve("my data");
  private static final Path PROCESS_FILE = FOLDER.resolve("postgresql/postmaster.pid");

  @BeforeAll
  static void leaveNoServerBehind() {
    Reaper.stopPostgresAtExit(PROCESS_FILE);
  }

  @Test
  void isDurableOnLoopbackAndBehindAPrivatePassword() throws IOException {
    try (var database = open()) {
      assertThat(sql(database).query("show fsync")).containsExactly("on");
      assertThat(sql(database).query("show synchronous_commit")).containsExactly("on");
      assertThat(sql(database).query("show listen_addresses")).containsExactly("127.0.0.1");
      assertThat(sql(database).query("show unix_socket_directories")).containsExactly("");
      assertThatThrownBy(() -> DriverManager.getConnection(database.url(), "refcache", "wrong"))
          .hasMessageContaining("password authentication failed");
      assertThat(Files.getPosixFilePermissions(FOLDER.resolve("password")))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
  }

  @Test
  void theLastUserStopsIt() {
    var first = open();
    try (var second = open()) {
      assertThat(second.url()).isEqualTo(first.url());
      first.close();
      first.close();

      assertThat(sql(second).query("select 1")).containsExactly("1");
    }
    assertThat(PROCESS_FILE).doesNotExist();
  }

  @Test
  void comesBackOnItsPortWithItsDataWhenPostgresIsKilled() throws Exception {
    try (var database = open();
        var session = sql(database).connect()) {
      sql(database).execute("create table kept as select 'row' as value");
      long killed = Long.parseLong(Files.readAllLines(PROCESS_FILE).get(0));

      ProcessHandle.of(killed).orElseThrow().destroyForcibly();

      await().until(() -> !session.isValid(1));
      await()
          .atMost(Duration.ofSeconds(60))
          .ignoreExceptions()
          .until(() -> sql(database).query("select value from kept").contains("row"));
    }
  }

  @Test
  void startsWhenAnotherProgramHasTheOldProcessNumber() throws IOException {
    open().close();
    Process other = Reaper.start(new ProcessBuilder("sleep", "60"));
    Files.writeString(PROCESS_FILE, other.pid() + "\n");

    try (var database = open()) {
      assertThat(sql(database).query("select 1")).containsExactly("1");
    }
    assertThat(other.isAlive()).isTrue();
    other.destroy();
  }

  @Test
  void startsNoServerBesideAUserWhoseServerItCannotSee() throws Exception {
    open().close();
    String java = ProcessHandle.current().info().command().orElseThrow();
    var classes = Path.of(User.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Process user =
        Reaper.start(
            new ProcessBuilder(
                java, "-cp", classes.toString(), User.class.getName(), FOLDER.toString()));
    try {
      assertThat(user.inputReader().readLine()).isEqualTo("joined");
      Files.writeString(PROCESS_FILE, user.pid() + "\n");

      assertThatThrownBy(EmbeddedDatabaseTest::open).hasMessageContaining("Another process uses");
      assertThat(PROCESS_FILE).hasContent(Long.toString(user.pid()));
    } finally {
      user.destroyForcibly().waitFor();
    }
  }

  /** What shows of a node in another PID namespace: its lock on the folder. */
  static final class User {
    private User() {}

    public static void main(String[] arguments) throws Exception {
      try (var locks = FileChannel.open(Path.of(arguments[0], "users.lock"));
          var ignored = locks.lock(1, 1, true)) {
        System.out.println("joined");
        Thread.sleep(60_000);
      }
    }
  }

  @Test
  void namesAFolderThatItCannotUse() throws IOException {
    Path file = Files.createFile(Reaper.temporaryFolder("embedded").resolve("file"));

    assertThatThrownBy(() -> EmbeddedDatabase.open(file))
        .hasMessageContaining("Cannot start the embedded PostgreSQL in " + file);
  }

  private static EmbeddedDatabase open() {
    return EmbeddedDatabase.open(FOLDER, TestServer.programsCache());
  }

  private static TestDatabase sql(EmbeddedDatabase database) {
    int port = URI.create(database.url().substring("jdbc:".length())).getPort();
    return new TestDatabase(port, "postgres", database.username(), database.password());
  }
}
