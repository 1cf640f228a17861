package io.refcache.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.SocketException;
import org.junit.jupiter.api.Test;

/** The fault tests mean nothing unless the faults really happen. */
class TestServerTest {
  @Test
  void aCrashedServerIsDownAndComesBackWithItsData() {
    try (var server = TestServer.startPrivate()) {
      var database = server.createDatabase();
      database.execute("create table kept as select 1");

      server.crash();
      // Refused, or reset if the kernel is still closing the server's socket.
      assertThatThrownBy(database::connect).hasRootCauseInstanceOf(SocketException.class);
      server.start();

      assertThat(database.query("table kept")).containsExactly("1");
    }
  }

  @Test
  void aProxyCanLoseTheAnswerToAStatementThatLands() {
    var database = TestDatabase.create();
    try (var proxy = new TcpProxy(database.port())) {
      var proxied = database.through(proxy.port());
      proxy.refuse();
      assertThatThrownBy(proxied::connect).hasMessageContaining("refused");
      proxy.pass();
      var answered = proxy.cutAfterRequest(request -> request.contains("landed"));

      assertThatThrownBy(() -> proxied.execute("create table landed as select 1"))
          .rootCause()
          .hasMessageContaining("reset");

      answered.join();
      assertThat(proxied.query("table landed")).containsExactly("1");
    }
  }
}
