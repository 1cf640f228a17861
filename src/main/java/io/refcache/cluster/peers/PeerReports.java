package io.refcache.cluster.peers;

import static java.util.Objects.requireNonNullElse;

import io.refcache.cluster.coherence.Membership;
import io.refcache.model.cluster.ClusterStatus;
import io.refcache.model.cluster.ClusterStatus.State;
import io.refcache.model.cluster.Member;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.DecodeException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Asks the other serving nodes how they are. Nothing in the protocol depends on the answers. */
public final class PeerReports {
  private record Question(
      Member member, @Nullable String address, CompletableFuture<Buffer> reply) {}

  /** Longer than a hold may take, since a node's first report has classes to load. */
  private static final long TIMEOUT_MILLIS = 2_000;

  private final Membership membership;
  private final Discovery discovery;
  private final PeerClient client;
  private final PeerHealth health;

  PeerReports(Membership membership, Discovery discovery, PeerClient client, PeerHealth health) {
    this.membership = membership;
    this.discovery = discovery;
    this.client = client;
    this.health = health;
  }

  public @Nullable String ownAddress() {
    return discovery.ownAddress();
  }

  /**
   * Asks all members as last seen, so no database is needed, and blocks until each has answered or
   * timed out. {@code parser} runs on the calling thread, where it delays no hold.
   */
  public List<ClusterStatus.Node> collect(Function<Buffer, ClusterStatus.Node> parser) {
    List<Question> questions = membership.peers().map(this::ask).toList();
    return questions.stream().map(question -> await(question, parser)).toList();
  }

  /** Calls a lost node's address, and says for people what has become of it. Never fails. */
  public CompletableFuture<String> diagnose(ClusterStatus.LostNode lost) {
    String address = lost.address();
    if (address == null) {
      return CompletableFuture.completedFuture(
          "its heartbeats ended, and it had no address to ask");
    }
    return client
        .post(address, Messages.IDENTIFY, Buffer.buffer(), TIMEOUT_MILLIS, Messages::identity)
        .handle(
            (identity, failure) -> {
              if (failure == null) {
                return identity.node().equals(lost.id())
                    ? "it still ran, but its heartbeats did not reach the database"
                    : "its heartbeats ended, and another node answered at its address";
              }
              return switch (PeerHealth.classify(failure)) {
                case REFUSED -> "its port was closed, so it probably crashed or was killed";
                case TIMEOUT ->
                    "it did not answer, so it is frozen or cut off, or its machine is gone";
                default ->
                    "its heartbeats ended, and a call failed: " + health.describe(address, failure);
              };
            });
  }

  private Question ask(Member member) {
    String address = discovery.addressOf(member);
    return new Question(
        member,
        address,
        client.post(address, Messages.REPORT, Buffer.buffer(), TIMEOUT_MILLIS, body -> body));
  }

  private ClusterStatus.Node await(Question question, Function<Buffer, ClusterStatus.Node> parser) {
    ClusterStatus.Node peer;
    try {
      peer = parser.apply(question.reply().join());
    } catch (CompletionException e) {
      String address = requireNonNullElse(question.address(), "");
      return unreachable(question, health.describe(address, requireNonNullElse(e.getCause(), e)));
    } catch (DecodeException e) {
      return unreachable(question, "its report was not understood");
    }
    return peer.id().equals(question.member().node())
        ? new ClusterStatus.Node(
            peer.id(), question.address(), false, peer.state(), peer.reason(), peer.report())
        : unreachable(question, "another node answers at that address");
  }

  /** Adds what the member last wrote into its row, which it can do without being reached. */
  private static ClusterStatus.Node unreachable(Question question, String cause) {
    Member member = question.member();
    String reason =
        member.status().isEmpty() ? cause : cause + "; it last said: " + member.status();
    return new ClusterStatus.Node(
        member.node(), question.address(), false, State.UNREACHABLE, reason, null);
  }
}
