package io.refcache.access;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.CompletableFuture.completedStage;
import static java.util.concurrent.CompletableFuture.failedStage;
import static java.util.stream.Collectors.toSet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Maps;
import io.refcache.settings.AccessSettings;
import io.refcache.settings.Grants;
import io.refcache.support.Heap;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns {@code Authorization} headers into callers. No method for a request blocks. */
public final class SignIn implements Callers {
  private static final String CALLER = "refcache.caller";
  private static final Set<String> OPERATIONS =
      Stream.of(Permission.values()).map(Enum::name).collect(toSet());

  private final @Nullable Tokens tokens;
  private volatile InForce inForce;

  /**
   * @param rules null if everything is allowed
   */
  private record InForce(@Nullable Rules rules, Caller anonymous) {
    InForce(@Nullable Rules rules) {
      this(rules, rules == null ? Caller.ANYONE : new RuledCaller(Identity.ANONYMOUS, rules));
    }
  }

  /**
   * Compiles the rules.
   *
   * @param verifier is not asked for while sign-in is off
   */
  public SignIn(AccessSettings settings, Supplier<TokenVerifier> verifier) {
    Rules rules = settings.rulesEnabled() ? new Rules(settings.rules(), OPERATIONS) : null;
    if (rules != null) {
      rules.failOnProblems();
    }
    this.inForce = new InForce(rules);
    this.tokens = settings.signIn() ? new Tokens(verifier.get(), settings.rememberTokens()) : null;
  }

  /**
   * Puts changed rules in force, and says whether there were any. Blocks while it compiles them.
   *
   * @throws RuntimeException if not all could be taken; those that are gone have ended even so
   */
  public boolean renew(Grants written) {
    Rules old = inForce.rules();
    AccessSettings access = written.access();
    boolean sameSwitches =
        access.rulesEnabled() == (old != null) && access.signIn() == isRequired();
    boolean changed = false;
    // Whoever turns the rules off means to take no right away.
    if (old != null && (access.rulesEnabled() || !written.accessIsSound())) {
      // A damaged rule may compile, and allow more than was meant.
      Map<String, String> rules =
          written.accessIsSound() && sameSwitches
              ? access.rules()
              : Maps.filterValues(access.rules(), old.texts()::contains);
      changed = replace(old, rules);
    }
    checkArgument(written.accessIsSound(), "their settings are wrong, so none is added");
    checkArgument(sameSwitches, "turning sign-in or the rules on or off takes a restart");
    return changed;
  }

  private boolean replace(Rules old, Map<String, String> expressions) {
    // Not by their names, which hold line numbers.
    if (old.texts().equals(Set.copyOf(expressions.values()))) {
      return false;
    }
    var rules = new Rules(expressions, OPERATIONS);
    if (!rules.texts().equals(old.texts())) {
      inForce = new InForce(rules);
      old.markReplaced();
    }
    rules.failOnProblems();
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
