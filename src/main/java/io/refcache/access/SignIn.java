package io.refcache.access;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.CompletableFuture.completedStage;
import static java.util.concurrent.CompletableFuture.failedStage;
import static java.util.stream.Collectors.toSet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.refcache.settings.AccessSettings;
import io.refcache.support.Heap;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns {@code Authorization} headers into callers. No method for a request blocks. */
public final class SignIn implements Callers {
  private static final String CALLER = "refcache.caller";

  private final @Nullable Tokens tokens;
  private volatile InForce inForce;

  /**
   * @param rules null if everything is allowed
   */
  private record InForce(AccessSettings settings, @Nullable Rules rules, Caller anonymous) {
    static InForce compile(AccessSettings settings) {
      if (!settings.rulesEnabled()) {
        return new InForce(settings, null, Caller.ANYONE);
      }
      var rules =
          new Rules(
              settings.rules(), Stream.of(Permission.values()).map(Enum::name).collect(toSet()));
      return new InForce(settings, rules, new RuledCaller(Identity.ANONYMOUS, rules));
    }

    /** The names hold line numbers, which a change of any other setting can move. */
    boolean hasRulesOf(AccessSettings other) {
      return Set.copyOf(settings.rules().values()).equals(Set.copyOf(other.rules().values()));
    }
  }

  /**
   * Compiles the rules.
   *
   * @param verifier is not asked for while sign-in is off
   */
  public SignIn(AccessSettings settings, Supplier<TokenVerifier> verifier) {
    this.inForce = InForce.compile(settings);
    this.tokens = settings.signIn() ? new Tokens(verifier.get(), settings.rememberTokens()) : null;
  }

  /**
   * Puts changed rules in force, and says whether there were any. Blocks while it compiles them.
   *
   * @throws RuntimeException if they are wrong
   */
  public boolean renew(AccessSettings settings) {
    InForce old = inForce;
    checkArgument(
        settings.rulesEnabled() == old.settings().rulesEnabled()
            && settings.signIn() == old.settings().signIn(),
        "turning sign-in or the rules on or off takes a restart");
    if (old.rules() == null || old.hasRulesOf(settings)) {
      return false;
    }
    checkArgument(!settings.rules().isEmpty(), "there is none, which would deny everything");
    inForce = InForce.compile(settings);
    old.rules().markReplaced();
    return true;
  }

  public boolean isRequired() {
    return tokens != null;
  }

  /** Whoever has no token: everybody while sign-in is off. */
  public Caller anonymous() {
    return inForce.anonymous();
  }

  /** The bearer of a token that was verified a moment ago, or null. */
  public @Nullable Caller remembered(String authorization) {
    Caller caller = tokens == null ? null : tokens.verified().getIfPresent(authorization);
    return caller != null && System.currentTimeMillis() < caller.expiry().toEpochMilli()
        ? caller
        : null;
  }

  /** Fails as {@link TokenVerifier#verify} does. May complete on any thread. */
  public CompletionStage<Caller> identify(@Nullable String authorization) {
    Tokens known = tokens;
    if (known == null) {
      return completedStage(anonymous());
    }
    if (authorization == null) {
      return failedStage(NotSignedInException.noToken());
    }
    Caller remembered = remembered(authorization);
    if (remembered != null) {
      return completedStage(remembered);
    }
    return known
        .verifier()
        .verify(authorization)
        .thenApply(
            identity -> {
              Caller caller = new RuledCaller(identity, inForce.rules());
              known.verified().put(authorization, caller);
              return caller;
            });
  }

  /** Lets a request pass on to its route, which gets {@code caller} from {@link #of}. */
  public void admit(RoutingContext routing, Caller caller) {
    routing.put(CALLER, caller).next();
  }

  @Override
  public Caller of(RoutingContext routing) {
    Caller caller = tokens == null ? anonymous() : routing.get(CALLER);
    if (caller == null) {
      throw NotSignedInException.noToken();
    }
    return caller;
  }

  private record Tokens(TokenVerifier verifier, Cache<String, Caller> verified) {
    private static final long MAX_BYTES = Heap.share(128, 16 << 20);

    Tokens(TokenVerifier verifier, Duration remember) {
      this(
          verifier,
          Caffeine.newBuilder()
              .executor(Runnable::run)
              .expireAfterWrite(remember)
              .maximumWeight(MAX_BYTES)
              // The name and roles come out of the token, so they are smaller than it.
              .<String, Caller>weigher((header, caller) -> 512 + 3 * header.length())
              .build());
    }
  }
}
