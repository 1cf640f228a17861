package io.refcache.cluster.peers;

import static io.refcache.cluster.node.TestNode.PERSIST;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.refcache.cluster.coherence.Hold;
import io.refcache.cluster.node.TestNode;
import io.refcache.testing.Ports;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import io.vertx.core.buffer.Buffer;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a node tells, and believes of, something that is no peer. */
class ProofsTest {
  private static final String TOKEN = "the-token";
  private static final Hold HOLD = new Hold(new Hold.Id(UUID.randomUUID(), 1), List.of("a"), false);

  private final TestDatabase database = TestDatabase.create();
  private final int port = Ports.free();

  @AutoClose
  private final TestNode node =
      new TestNode(
          database,
          "quarkus.management.port",
          "" + port,
          PERSIST + "cache-invalidations.valid-tokens",
          TOKEN);

  private final TestClient management = new TestClient("http://127.0.0.1:" + port);
  private final TestPeer peer = new TestPeer(management, database, TOKEN);

  /** The other program answers as the member with this id would. */
  private final UUID member = UUID.randomUUID();

  private final List<String> overheard = new CopyOnWriteArrayList<>();

  private final HttpServer otherProgram = listen();

  @AfterEach
  void stop() {
    otherProgram.stop(0);
  }

  @Test
  void aProofServesOneRequestOnce() {
    String body = Messages.encode(HOLD).toString();
    Proofs.Call call = peer.prove(Messages.HOLD, body);
    TestClient proving = management.withHeader("Authorization", call.authorization());

    assertThat(proving.post(Messages.RELEASE, body).status()).isEqualTo(401);
    assertThat(proving.post(Messages.HOLD, body.replace("\"a\"", "\"b\"")).status()).isEqualTo(401);
    proving.post(Messages.HOLD, body).ok();
    assertThat(proving.post(Messages.HOLD, body).status()).isEqualTo(401);
    assertThat(node.metric("refcache.holds.received")).isOne();
  }

  @Test
  void aProofNeedsTheTokenTheDatabasesKeyAndThisNodesChallenge() {
    String challenge = management.post(Messages.CHALLENGE, "").body();
    Tokens right = TestPeer.tokens(database, TOKEN);

    assertThat(identify(right, challenge)).isEqualTo(200);
    assertThat(identify(TestPeer.tokens(database, "other"), challenge)).isEqualTo(401);
    assertThat(identify(new Tokens(List.of(TOKEN), () -> "", "guess"), challenge)).isEqualTo(401);
    assertThat(identify(right, new Proofs(right).challenge())).isEqualTo(401);
    assertThat(identify(right, challenge.replace(".", ".9999"))).isEqualTo(401);
  }

  @Test
  void aChannelIsForOneNodeAndTakesEachMessageOnce() throws IOException {
    try (Socket other = open(peer.prove(Proofs.channelTo(member), "").authorization())) {
      assertThat(head(other)).startsWith("HTTP/1.1 401");
    }
    Proofs.Call call = peer.prove(Proofs.channelTo(peer.node()), "");
    try (Socket channel = open(call.authorization())) {
      assertThat(head(channel)).startsWith("HTTP/1.1 101");
      byte[] hold =
          call.session().seal().close(ChannelMessages.encode(List.of(), HOLD, false)).getBytes();
      var replies = new DataInputStream(channel.getInputStream());

      channel.getOutputStream().write(hold);
      assertThat(replies.readNBytes(replies.readInt())).isNotEmpty();
      channel.getOutputStream().write(hold);

      assertThat(replies.read()).isEqualTo(-1);
      assertThat(node.metric("refcache.holds.received")).isOne();
    }
  }

  @Test
  void whoeverHasADeadNodesAddressLearnsNoTokenAndIsNotBelieved() {
    addMember(13, 1000);

    node.advance("main");

    assertThat(node.metric("refcache.write.stalls")).isOne();
    assertThat(overheard)
        .anyMatch(call -> call.startsWith(Messages.HOLD))
        .noneMatch(call -> call.contains(TOKEN));
  }

  @Test
  void theTokenItselfGoesOnlyToAMemberOfTheReleaseThatIsAlive() {
    addMember(null, 1000);
    node.advance("main");
    assertThat(overheard).isNotEmpty().noneMatch(call -> call.contains(TOKEN));

    addMember(null, 600_000);
    database.execute("update members set counter = counter + 1 where last_migration is null");
    node.advance("main");
    assertThat(overheard).anyMatch(call -> call.contains("Bearer " + TOKEN));
  }

  @Test
  void theTokenItselfIsTakenOnlyWhileThereIsAMemberOfTheRelease() throws IOException {
    TestClient bearing = management.withHeader("Authorization", "Bearer " + TOKEN);
    assertThat(bearing.post(Messages.IDENTIFY, "").status()).isEqualTo(401);

    database.execute(
        "insert into members (id, node, join_number, role, term_millis) values ('%1$s', '%1$s', 1, 'TOOL', 600000)"
            .formatted(member));
    bearing.post(Messages.IDENTIFY, "").ok();
    try (Socket channel = open("Bearer " + TOKEN)) {
      assertThat(head(channel)).startsWith("HTTP/1.1 101");

      database.execute("delete from members where role = 'TOOL'");

      assertThat(channel.getInputStream().read()).isEqualTo(-1);
    }
    assertThat(bearing.post(Messages.IDENTIFY, "").status()).isEqualTo(401);
  }

  private int identify(Tokens tokens, String challenge) {
    var call = new Proofs(tokens).prove(challenge, Messages.IDENTIFY, Buffer.buffer());
    return management
        .withHeader("Authorization", call.authorization())
        .post(Messages.IDENTIFY, "")
        .status();
  }

  /** A caching member whose last heartbeat is long past, and whose address another program has. */
  private void addMember(Integer lastMigration, int termMillis) {
    database.execute(
        """
        insert into members (id, node, join_number, role, address, term_millis, last_migration)
        values ('%1$s', '%1$s', 1, 'CACHING', '127.0.0.1:%2$d', %4$d, %3$s);
        update node_heartbeats set last_seen = now() - interval '1 hour' where node = '%1$s'
        """
            .formatted(member, otherProgram.getAddress().getPort(), lastMigration, termMillis));
  }

  private HttpServer listen() {
    try {
      var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      server.createContext("/", this::pretend);
      server.start();
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void pretend(HttpExchange call) throws IOException {
    try (call) {
      String path = call.getRequestURI().getPath();
      overheard.add(
          path
              + call.getRequestHeaders().entrySet()
              + new String(call.getRequestBody().readAllBytes(), UTF_8));
      byte[] answer =
          path.equals(Messages.CHALLENGE)
              ? (member + ".1").getBytes(UTF_8)
              : Messages.encode(new Messages.Identity(member, member)).getBytes();
      call.sendResponseHeaders(200, answer.length);
      call.getResponseBody().write(answer);
    }
  }

  private Socket open(String authorization) throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(30_000);
    socket.getOutputStream().write(TestPeer.channelRequest(authorization).getBytes(UTF_8));
    return socket;
  }

  private static String head(Socket socket) throws IOException {
    var head = new StringBuilder();
    for (int next; head.indexOf("\r\n\r\n") < 0 && (next = socket.getInputStream().read()) >= 0; ) {
      head.append((char) next);
    }
    return head.toString();
  }
}
