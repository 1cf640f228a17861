package io.refcache.access;

import static com.google.common.base.Strings.nullToEmpty;
import static java.util.concurrent.CompletableFuture.completedStage;
import static java.util.concurrent.CompletableFuture.failedStage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.refcache.access.policy.KeySecrets;
import io.refcache.access.policy.KeyUses;
import io.refcache.access.policy.Policies;
import io.refcache.access.policy.Policy;
import io.refcache.access.policy.Rights;
import io.refcache.model.OverloadedException;
import io.refcache.model.UnavailableException;
import io.refcache.settings.AccessSettings;
import io.refcache.support.Heap;
import io.refcache.support.NonBlocking;
import io.vertx.ext.web.RoutingContext;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@code Authorization} headers into callers. Each request gets the policy of its own moment,
 * so a revocation needs no wait. No method for a request blocks.
 */
public final class SignIn implements Callers {
  private static final String CALLER = "refcache.caller";
  private static final long REMEMBERED_BYTES = Heap.share(128, 16 << 20);

  /** What exists only once the node has started. */
  public record Parts(
      Policies policies,
      KeyUses uses,
      Function<Supplier<Policy>, CompletionStage<Policy>> onWorker) {}

  /** A token that was verified, and its caller under the policy and the rules of its last use. */
  private static final class Known {
    final Identity identity;
    volatile @Nullable Judged judged;

    Known(Identity identity) {
      this.identity = identity;
    }
  }

  private record Judged(RuledCaller caller, String stamp) {}

  private final AccessSettings settings;
  private final RulesInForce rules;
  private final @Nullable TokenVerifier verifier;
  private final Supplier<Parts> parts;
  private final Cache<String, Known> remembered;
  private final WrongGuesses guesses = new WrongGuesses();
  private final Known nobody = new Known(Identity.ANONYMOUS);

  /** {@code verifier} is null without an issuer. */
  public SignIn(
      AccessSettings settings,
      RulesInForce rules,
      @Nullable TokenVerifier verifier,
      Supplier<Parts> parts) {
    this.settings = settings;
    this.rules = rules;
    this.verifier = verifier;
    this.parts = parts;
    this.remembered =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .expireAfterWrite(settings.rememberTokens())
            .maximumWeight(REMEMBERED_BYTES)
            // The name and roles come out of the token, so they are smaller than it.
            .<String, Known>weigher((header, known) -> 768 + 3 * header.length())
            .build();
  }

  /** Whoever has no token: everybody while sign-in is off. They have no role, and so no grant. */
  public Caller anonymous() {
    if (!settings.limitsCallers()) {
      return Caller.ANYONE;
    }
    Judged last = nobody.judged;
    if (last == null || !Objects.equals(last.caller().rules(), rules.get())) {
      nobody.judged =
          last =
              new Judged(
                  callerOf(
                      Identity.ANONYMOUS, Rights.NONE, view -> view.equals(anonymous().view())),
                  "");
    }
    return last.caller();
  }

  /**
   * The bearer of a token that was verified a moment ago, if nothing has changed since. Else null.
   */
  public @Nullable Caller remembered(String authorization) {
    Known known = remembered.getIfPresent(authorization);
    Policy policy = known == null ? null : peek();
    return known == null || policy == null ? null : judgedBy(known, policy);
  }

  /**
   * Fails with a {@link NotSignedInException}, an {@link UnavailableException} or an {@link
   * OverloadedException}. May complete on any thread.
   */
  public CompletionStage<Caller> identify(@Nullable String authorization, String address) {
    if (!settings.signIn()) {
      return completedStage(anonymous());
    }
    String[] words = nullToEmpty(authorization).strip().split("\\s+", 2);
    if (authorization == null || words.length < 2 || !words[0].equalsIgnoreCase("Bearer")) {
      return failedStage(NotSignedInException.noToken());
    }
    String token = words[1];
    if (verifier == null || isOurs(token)) {
      return policy(null)
          .thenApply(
              policy -> admit(authorization, token, bearerOf(token, policy, address), policy));
    }
    Known known = remembered.getIfPresent(authorization);
    return (known != null && isLive(known.identity)
            ? completedStage(known.identity)
            : verifier.verify(token))
        .thenCompose(
            identity ->
                policy(identity)
                    .thenApply(policy -> admit(authorization, token, identity, policy)));
  }

  /** Whether a secret claims to be a key, or a token for one. */
  public static boolean isOurs(String secret) {
    return secret.startsWith(KeySecrets.KEY_PREFIX) || secret.startsWith(KeySecrets.TOKEN_PREFIX);
  }

  /** Throws unless the secret is a live key, or a token for one. */
  public Identity bearerOf(String secret, Policy policy, String address) {
    if (!isOurs(secret)) {
      throw NotSignedInException.refused("is no key: those begin with " + KeySecrets.KEY_PREFIX);
    }
    Identity identity = policy.identify(secret).orElseThrow(() -> guesses.refuse(address, secret));
    if (!isLive(identity)) {
      throw NotSignedInException.refused("has expired");
    }
    return identity;
  }

  /** The present policy. For an identity from the issuer, see {@link #policyFor}. */
  public CompletionStage<Policy> policy(@Nullable Identity identity) {
    Policy policy = peek();
    return policy != null
        ? completedStage(policy)
        : parts.get().onWorker().apply(() -> policyFor(identity));
  }

  /** For questions about a role, or about oneself under a later policy. */
  public RuledCaller callerOf(Identity identity, Policy policy) {
    return callerOf(identity, policy.rightsOf(identity.roles()), view -> true);
  }

  /** Lets a request pass on to its route, which gets {@code caller} from {@link #of}. */
  public void admit(RoutingContext routing, Caller caller) {
    routing.put(CALLER, caller).next();
  }

  @Override
  public Caller of(RoutingContext routing) {
    Caller caller = settings.signIn() ? routing.get(CALLER) : anonymous();
    if (caller == null) {
      throw NotSignedInException.noToken();
    }
    return caller;
  }

  private Caller admit(String authorization, String token, Identity identity, Policy policy) {
    // An entry that stays keeps its age, so that the issuer's token is verified again in time.
    Known known = remembered.asMap().get(authorization);
    if (known == null || !known.identity.equals(identity)) {
      known = new Known(identity);
      remembered.put(authorization, known);
      if (identity.hasKey()) {
        parts.get().uses().note(identity.name());
      }
    }
    RuledCaller caller = judgedBy(known, policy);
    if (caller == null) {
      Rights rights = policy.rightsOf(identity.roles());
      if (!isEnforced(policy, rights)) {
        throw new UnavailableException(
            "This catalog has grants, which this node would not enforce. Set %s=true, or have an administrator remove them."
                .formatted(AccessSettings.RULES_ENABLED),
            null);
      }
      caller = callerOf(identity, rights, view -> isCurrent(token, identity, view));
      known.judged = new Judged(caller, policy.stamp());
    }
    return caller;
  }

  private boolean isCurrent(String token, Identity identity, String view) {
    try {
      Policy policy = policyFor(identity);
      Identity now = identity.hasKey() ? policy.identify(token).orElse(null) : identity;
      if (now == null || !isLive(now)) {
        return false;
      }
      RuledCaller caller = callerOf(now, policy);
      return caller.view().equals(view) && isEnforced(policy, caller.rights());
    } catch (UnavailableException | OverloadedException e) {
      return false;
    }
  }

  private boolean isEnforced(Policy policy, Rights rights) {
    return settings.limitsCallers()
        || rights.isAdministrator()
        || !policy.document().limitsAnybody();
  }

  /**
   * While the database is away, whoever relies on no key and no grant goes on as the rules allow.
   */
  private Policy policyFor(@Nullable Identity identity) {
    Policies policies = parts.get().policies();
    try {
      return policies.current();
    } catch (UnavailableException e) {
      Policy last = policies.lastKnown();
      if (identity == null || identity.hasKey() || last.rightsOf(identity.roles()).hasGrants()) {
        throw e;
      }
      return last;
    }
  }

  private @Nullable Policy peek() {
    return NonBlocking.attempt(parts.get().policies()::current).orElse(null);
  }

  private @Nullable RuledCaller judgedBy(Known known, Policy policy) {
    Judged last = known.judged;
    return last != null
            && last.stamp().equals(policy.stamp())
            && Objects.equals(last.caller().rules(), rules.get())
            && isLive(known.identity)
        ? last.caller()
        : null;
  }

  private RuledCaller callerOf(Identity identity, Rights rights, Predicate<String> check) {
    Predicate<String> isCreator =
        ref ->
            !identity.name().isEmpty()
                && parts
                    .get()
                    .policies()
                    .store()
                    .creatorOf(ref)
                    .filter(identity.name()::equals)
                    .isPresent();
    return new RuledCaller(
        identity, rules.get(), rights, settings.limitsCallers(), isCreator, check);
  }

  private static boolean isLive(Identity identity) {
    return System.currentTimeMillis() < identity.expiry().toEpochMilli();
  }
}
