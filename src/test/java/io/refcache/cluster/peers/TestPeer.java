package io.refcache.cluster.peers;

import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.UUID;

/** Calls a node's management port as a peer that has this token. */
public record TestPeer(TestClient management, TestDatabase database, String token) {
  public Reply post(String path, String body) {
    return management
        .withHeader("Authorization", prove(path, body).authorization())
        .post(path, body);
  }

  /** The request that opens a channel to the node. */
  public String channelRequest() {
    return channelRequest(prove(Proofs.channelTo(node()), "").authorization());
  }

  static String channelRequest(String authorization) {
    return "GET %s HTTP/1.1\r\nHost: node\r\nConnection: upgrade\r\nUpgrade: %s\r\nAuthorization: %s\r\n\r\n"
        .formatted(ChannelMessages.PATH, ChannelMessages.PROTOCOL, authorization);
  }

  UUID node() {
    return UUID.fromString(post(Messages.IDENTIFY, "").ok().text("/node"));
  }

  Proofs.Call prove(String subject, String body) {
    String challenge = management.post(Messages.CHALLENGE, "").ok().body();
    return new Proofs(tokens(database, token)).prove(challenge, subject, Buffer.buffer(body));
  }

  static Tokens tokens(TestDatabase database, String token) {
    return new Tokens(
        List.of(token), () -> "unused", database.query("select peer_key from repository").get(0));
  }
}
