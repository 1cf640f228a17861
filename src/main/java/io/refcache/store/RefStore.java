package io.refcache.store;

import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.Ref;
import java.time.Duration;
import java.util.Optional;

/** Branches and tags, shared by all nodes. */
public interface RefStore extends RefReader {
  /**
   * Applies all of a change or none of it. Once this returns {@code Applied}, every read on every
   * node sees it.
   *
   * @throws io.refcache.model.UnavailableException if it failed or its outcome is unknown
   */
  ChangeResult apply(Change change);

  /**
   * Queues this node for a contended ref, blocks until it is first in line, and reads the ref.
   * Other nodes' changes of it are then {@code Overtaken} until this node applies one, calls {@link
   * #endTurn}, or {@code maxWait} runs out. Turns give fairness only: no result depends on them.
   */
  Optional<Ref> awaitTurn(String name, Duration maxWait);

  /** Gives up a turn that led to no applied change. Never throws. */
  void endTurn(String name);
}
