package io.refcache.access.policy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.refcache.model.OverloadedException;
import io.refcache.model.RefEvent;
import io.refcache.model.RepositoryException;
import io.refcache.model.UnavailableException;
import io.refcache.store.AccessStore;
import io.refcache.support.NonBlocking;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.projectnessie.error.ErrorCode;

/** Gives the present policy, and changes it. What {@link #current} returns is never stale. */
public final class Policies {
  /** About 80,000 grants. */
  static final int MOST_CHARACTERS = 8 << 20;

  private static final String FIRST = "first ";
  private static final int MOST_ATTEMPTS = 50;
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  private final AccessStore store;
  private final String defaultBranch;

  /** So that one of the requests that see a new stamp reads the document, and not all. */
  private final Lock reading = new ReentrantLock();

  private volatile Policy latest;

  public Policies(AccessStore store, String defaultBranch) {
    this.store = store;
    this.defaultBranch = defaultBranch;
    this.latest = new Policy("", Document.EMPTY, defaultBranch);
  }

  public AccessStore store() {
    return store;
  }

  /** Call before anything is allowed that was not: such a node would deny it. */
  public void requireNoOlderNode() {
    if (store.besideOlderNode()) {
      throw new RepositoryException(
          ErrorCode.REFERENCE_CONFLICT,
          "A node of a release without keys and grants is running, or was a minute ago. Finish the upgrade first. Nothing was changed.",
          null);
    }
  }

  /** Blocks only on a miss. */
  public Policy current() {
    String stamp = store.stamp();
    Policy known = latest;
    if (known.stamp().equals(stamp)) {
      return known;
    }
    NonBlocking.beforeBlocking();
    if (!Uninterruptibles.tryLockUninterruptibly(reading, LONGEST_WAIT)) {
      throw new UnavailableException("The keys and grants could not be read in time", null);
    }
    try {
      if (!latest.stamp().equals(stamp)) {
        AccessStore.Stamped stored = store.read();
        if (!latest.stamp().equals(stored.stamp())) {
          latest = new Policy(stored.stamp(), Document.parse(stored.document()), defaultBranch);
        }
      }
      return latest;
    } finally {
      reading.unlock();
    }
  }

  /** The one that this node saw last, which may be stale. */
  public Policy lastKnown() {
    return latest;
  }

  /**
   * Replaces the document. When this returns, no node answers a new request by an earlier one.
   *
   * @param change runs again after a lost race or a lost reply, so it may meet its own result
   * @return false if it changed nothing
   */
  public boolean update(String caller, String description, Function<Policy, Document> change) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      Policy present = current();
      Document wanted = change.apply(present);
      if (wanted.equals(present.document())) {
        return attempt > 0;
      }
      String text = wanted.text();
      if (text.length() > MOST_CHARACTERS && text.length() > present.document().text().length()) {
        throw RepositoryException.badRequest(
            "The keys and grants would take more than 8 MiB. Nothing was changed.");
      }
      // Random, since a restored database would give out a number again.
      String stamp = (present.stamp().isEmpty() ? FIRST : "") + UUID.randomUUID();
      var next = new AccessStore.Stamped(stamp, text);
      if (store.replace(present.stamp(), next, RefEvent.ofAccess(caller, description))) {
        return true;
      }
    }
    throw new OverloadedException(
        "Others keep changing keys and grants. Nothing was changed; try again.");
  }

  /**
   * Makes an administrator's key, if there has never been a key or a grant. Says whether it is
   * there now.
   */
  public boolean bootstrap(String name, String secret, boolean force) {
    var key = new Key(name, List.of(Rights.ADMINISTRATOR), KeySecrets.hashOf(secret), null);
    update(
        "",
        "Bootstrapped the key " + name,
        present ->
            force || present.stamp().isEmpty() ? present.document().with(key) : present.document());
    return current().identify(secret).isPresent();
  }

  /** Whether nothing was ever changed, but for the making of one key. */
  public static boolean isUntouched(Policy policy) {
    return policy.stamp().isEmpty()
        || (policy.stamp().startsWith(FIRST)
            && policy.document().keys().size() == 1
            && !policy.document().limitsAnybody());
  }
}
