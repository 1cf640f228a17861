package io.refcache.peers;

import static java.util.Objects.requireNonNullElse;

import io.refcache.coherence.Membership;
import io.refcache.model.ClusterStatus;
import io.refcache.model.ClusterStatus.State;
import io.refcache.model.Member;
import io.refcache.model.MemberRole;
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

  PeerReports(Membership membership, Discovery discovery, PeerClient client) {
    this.membership = membership;
    this.discovery = discovery;
    this.client = client;
  }

  public @Nullable String ownAddress() {
    return discovery.ownAddress();
  }

  /**
   * Asks all members as last seen, so no database is needed, and blocks until each has answered or
   * timed out. {@code parser} runs on the calling thread, where it delays no hold.
   */
  public List<ClusterStatus.Node> collect(Function<Buffer, ClusterStatus.Node> parser) {
    List<Question> questions =
        membership.members().stream()
            .filter(member -> member.role() != MemberRole.TOOL)
            .filter(member -> !member.node().equals(membership.node()))
            .map(this::ask)
            .toList();
    return questions.stream().map(question -> await(question, parser)).toList();
  }

  private Question ask(Member member) {
    String address = discovery.addressOf(member);
    return new Question(
        member,
        address,
        address == null
            ? CompletableFuture.failedFuture(new IllegalStateException(Discovery.NO_ADDRESS))
            : client.post(address, Messages.REPORT, Buffer.buffer(), TIMEOUT_MILLIS, body -> body));
  }

  private static ClusterStatus.Node await(
      Question question, Function<Buffer, ClusterStatus.Node> parser) {
    ClusterStatus.Node peer;
    try {
      peer = parser.apply(question.reply().join());
    } catch (CompletionException e) {
      return unreachable(question, PeerHealth.describe(requireNonNullElse(e.getCause(), e)));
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
