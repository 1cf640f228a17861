package io.refcache.cluster.coherence;

import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import io.refcache.model.cluster.MemberRole;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.EntriesResponse.Entry;

/** The production {@link Membership} on simulated ports, read the way the ref store reads it. */
final class SimulatedNode {
  private record Listing(Object token, Map<String, Ref> refs) {}

  private record Received(Hold hold, Acknowledgement answer, boolean wasAlone) {}

  final MemberRole role;
  final SimulatedProcess process;
  final Membership membership;
  private final World world;
  private final String address;
  private final SimulatedAuthority authority;
  private final RefEntries sharedEntries = new MapEntries();
  private final Map<Hold.Id, Received> tickets = new HashMap<>();
  private @Nullable Received latestHold;
  private @Nullable Listing listing;

  SimulatedNode(World world, String address, MemberRole role, SimulatedProcess process) {
    this.world = world;
    this.address = address;
    this.role = role;
    this.process = process;
    this.authority = new SimulatedAuthority(world, process, address);
    var transport = new SimulatedTransport(world, process, address);
    var events =
        new Events() {
          @Override
          public void databaseWentBack() {
            world.violation("false alarm: " + address + " believes in a restore");
          }
        };
    this.membership =
        new Membership(
            world.newId(),
            role,
            World.TIMING,
            new Environment(authority, transport, process, world::newId, this::newEntries, events));
  }

  String address() {
    return address;
  }

  MemberSession session() {
    return membership.session();
  }

  /** What a read would be given now without a query. */
  @Nullable RefLookup hit(String name) {
    return world.holds(Rule.HIT_NEEDS_LEASE) ? session().cached(name) : session().guard().get(name);
  }

  /** The state in which a read of one key would look now, without a query or a wait. */
  @Nullable RefLookup hitFor(String name, int key) {
    return world.holds(Rule.KEY_HIT_NEEDS_LEASE)
        ? session().cachedFor(name, key)
        : session().guard().getFor(name, key);
  }

  /** What a listing would be given now without a query. */
  @SuppressWarnings("ReferenceEquality") // Tokens compare by identity.
  @Nullable Map<String, Ref> listingHit() {
    return listing != null && listing.token() == token() ? listing.refs() : null;
  }

  /** Gives no answer if the query fails. */
  void find(String name, Consumer<Optional<Ref>> answer) {
    RefLookup hit = hit(name);
    if (hit != null) {
      world.count("hit");
      answer.accept(hit.toOptional());
      return;
    }
    MemberSession session = session();
    CompletableFuture<RefLookup> coming = session.comingTip(name);
    if (coming == null) {
      query(name, answer);
      return;
    }
    process.after(20 * Timeline.MILLISECOND, () -> coming.complete(null));
    Futures.whenDone(
        coming,
        process,
        tip -> {
          if (tip != null && session.isCaching()) {
            world.count("read that waited for a release");
            answer.accept(tip.toOptional());
          } else {
            query(name, answer);
          }
        },
        failure -> {});
  }

  private void query(String name, Consumer<Optional<Ref>> answer) {
    MemberSession session = session();
    Optional<FillGuard.Fill> fill = Optional.ofNullable(session.beginFill(name));
    Futures.whenDone(
        authority.readRefs(),
        refs -> {
          Optional<Ref> ref = Optional.ofNullable(refs.get(name));
          (world.holds(Rule.HOLD_VOIDS_FILLS) ? fill : fill.map(voided -> session.beginFill(name)))
              .ifPresent(begun -> begun.complete(RefLookup.of(ref)));
          answer.accept(ref);
        },
        failure -> fill.ifPresent(FillGuard.Fill::abandon));
  }

  /** Gives no answer if the query fails. */
  void list(Consumer<Map<String, Ref>> answer) {
    Map<String, Ref> hit = listingHit();
    if (hit != null) {
      world.count("listing hit");
      answer.accept(hit);
      return;
    }
    Object token = token();
    Futures.whenDone(
        authority.readRefs(),
        refs -> {
          if (token != null) {
            listing = new Listing(token, refs);
          }
          answer.accept(refs);
        },
        failure -> {});
  }

  Acknowledgement receiveHold(Hold hold) {
    boolean wasAlone = session().guard().holdCount() == 0;
    boolean namesNone = hold.keys() == null && !world.holds(Rule.NO_LIST_NAMES_ALL);
    Acknowledgement answer =
        membership.receiveHold(
            namesNone ? new Hold(hold.id(), hold.names(), hold.everything(), List.of()) : hold,
            true);
    latestHold = new Received(hold, answer, wasAlone);
    if (answer.ticket().isPresent()) {
      tickets.put(hold.id(), latestHold);
    }
    var plain = new Release(hold.id(), null);
    if (!world.holds(Rule.HOLD_BARS_FILLS)) {
      membership.receiveRelease(plain);
    } else if (!world.holds(Rule.NO_RELEASE_ON_TIMER)) {
      process.schedule(World.TIMING.term(), () -> membership.receiveRelease(plain));
    }
    return answer;
  }

  @SuppressWarnings("ReferenceEquality") // A repeated hold is another arrival.
  void receiveRelease(Release release) {
    Release.NewTip tip = release.newTip();
    Received drawn = tickets.remove(release.hold());
    if (tip == null || drawn == null) {
      membership.receiveRelease(release);
      return;
    }
    long ticket =
        world.holds(Rule.TICKET_PRECEDES_STATEMENT)
            ? tip.ticket()
            : drawn.answer().ticket().getAsLong();
    int standing = session().guard().holdCount();
    membership.receiveRelease(
        new Release(
            release.hold(), new Release.NewTip(tip.member(), ticket, tip.state(), tip.objects())));
    String name = drawn.hold().onlyName();
    if (tip.state().equals(session().cached(name))) {
      world.count("tip from a release");
    }
    // Each of these drops one condition, and keeps the others.
    boolean taken =
        (!world.holds(Rule.TICKET_NEEDS_LONE_HOLD) && drawn == latestHold)
            || (!world.holds(Rule.HOLD_VOIDS_TICKET) && drawn.wasAlone());
    if (taken
        && session().guard().holdCount() < standing
        && tip.member().equals(session().id())
        && tip.ticket() == drawn.answer().ticket().getAsLong()) {
      session().entries().put(name, tip.state());
    }
  }

  /** Gives up the lease, serves for {@code delay} more, leaves and exits. */
  void stop(long delay) {
    process.run(
        () -> {
          membership.stopCaching();
          process.after(
              delay,
              () ->
                  Futures.whenDone(
                      membership.leave(), table -> process.crash(), failure -> process.crash()));
        });
  }

  private @Nullable Object token() {
    Object token = session().refSetToken();
    return token == null || world.holds(Rule.HOLD_COVERS_LISTINGS) ? token : session();
  }

  private RefEntries newEntries() {
    if (!world.holds(Rule.KEY_TIP_IS_CURRENT)) {
      return new MapEntries() {
        private final Map<String, Entry> last = new HashMap<>();

        @Override
        public @Nullable Entry peek(String name) {
          Entry present = super.peek(name);
          return last.compute(name, (same, earlier) -> present != null ? present : earlier);
        }
      };
    }
    if (!world.holds(Rule.HOLD_EVICTS)) {
      return new MapEntries() {
        @Override
        public void remove(String name) {}
      };
    }
    return world.holds(Rule.JOIN_STARTS_EMPTY) ? new MapEntries() : sharedEntries;
  }
}
