package io.refcache.api;

import com.google.common.base.Suppliers;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.arc.All;
import io.quarkus.oidc.TenantIdentityProvider;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.refcache.access.KeyFetches;
import io.refcache.access.RulesInForce;
import io.refcache.access.SignIn;
import io.refcache.access.TokenVerifier;
import io.refcache.access.policy.KeyUses;
import io.refcache.access.policy.Policies;
import io.refcache.access.policy.Policy;
import io.refcache.api.access.TokenRoute;
import io.refcache.api.http.NodeStarted;
import io.refcache.api.http.Protocol;
import io.refcache.api.http.Refusals;
import io.refcache.api.http.RouteOrder;
import io.refcache.api.http.ServerStarting;
import io.refcache.api.http.SignInGate;
import io.refcache.api.http.WorkerPool;
import io.refcache.api.http.WorkerPools;
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.cluster.node.Stores;
import io.refcache.settings.AccessSettings;
import io.refcache.settings.Reloader;
import io.refcache.settings.Settings;
import io.refcache.settings.SettingsException;
import io.refcache.support.MemoryBudget;
import io.refcache.support.Timers;
import io.vertx.core.Vertx;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** Builds sign-in, the policy and the rules, and mounts the gate. */
@Singleton
final class AccessWiring {
  private static final Logger LOG = Logger.getLogger(AccessWiring.class);

  private final Timers timers = new Timers("refcache-key-uses");

  @Produces
  @Singleton
  RulesInForce rules(Settings settings) {
    try {
      return new RulesInForce(settings.access());
    } catch (SettingsException e) {
      throw new ConfigurationException(e.getMessage());
    }
  }

  @Produces
  @Singleton
  Policies policies(Stores stores) {
    return new Policies(stores.access(), stores.description().defaultBranch());
  }

  @Produces
  @Singleton
  KeyUses uses(Stores stores) {
    var uses = new KeyUses(stores.access());
    timers.repeat(Duration.ofSeconds(1), uses::write);
    return uses;
  }

  @Produces
  @Singleton
  SignIn signIn(
      Settings settings,
      RulesInForce rules,
      TenantIdentityProvider provider,
      KeyFetches keys,
      Vertx vertx,
      Provider<Policies> policies,
      Provider<KeyUses> uses,
      WorkerPools workers) {
    AccessSettings access = settings.access();
    var verifier = access.hasIssuer() ? new TokenVerifier(provider, keys, access) : null;
    if (verifier != null) {
      vertx.setPeriodic(access.keysRefreshInterval().toMillis(), timer -> verifier.refreshKeys());
    }
    return new SignIn(
        access,
        rules,
        verifier,
        Suppliers.memoize(
            () ->
                new SignIn.Parts(
                    policies.get(), uses.get(), work -> onWorker(workers.lookups(), work))));
  }

  /** First, so that a wrong rule stops the start before the node joins its cluster. */
  void mount(
      @Observes @Priority(0) ServerStarting starting,
      SignIn signIn,
      RulesInForce rules,
      @All List<Protocol> protocols,
      NessieProtocol fallback,
      Settings settings,
      MemoryBudget budget,
      MeterRegistry meters,
      Reloader reloader) {
    AccessSettings access = settings.access();
    reloader.register(Reloader.Kind.RULES, unused -> rules.renew(reloader.admissions()));
    if (access.signIn()) {
      var refusals = new Refusals(protocols, fallback, "sign_in", meters, budget);
      starting
          .router()
          .route()
          .order(RouteOrder.SIGN_IN)
          .handler(
              new TokenRoute(
                  signIn,
                  new SignInGate(signIn, access.anonymousPaths(), refusals),
                  meters,
                  budget));
    }
    LOG.infof(
        "Sign-in is %s, and access rules are %s",
        !access.signIn() ? "off" : access.hasIssuer() ? "on" : "on, with keys alone",
        access.rulesEnabled() ? "on (" + access.rules().size() + ")" : "off");
  }

  void takeFirstKey(@Observes NodeStarted started, Settings settings, Provider<Policies> policies) {
    AccessSettings access = settings.access();
    if (access.signIn()
        && access.firstKey() != null
        && !policies.get().bootstrap("admin", access.firstKey(), false)) {
      LOG.info(
          "refcache.access.first-key is not in force: the catalog had keys before, or it was revoked since.");
    } else if (access.signIn()
        && !access.hasIssuer()
        && policies.get().current().document().keys().isEmpty()) {
      LOG.warn("Nobody can sign in yet. To make the first key, run: refcache keys bootstrap");
    }
  }

  void stop(@Observes(notifyObserver = Reception.IF_EXISTS) ShutdownEvent event) {
    timers.close();
  }

  private static CompletionStage<Policy> onWorker(WorkerPool pool, Supplier<Policy> work) {
    var result = new CompletableFuture<Policy>();
    pool.submit(
        () -> {
          try {
            result.complete(work.get());
          } catch (RuntimeException e) {
            result.completeExceptionally(e);
          }
        },
        () -> result.completeExceptionally(pool.overloaded()));
    return result;
  }
}
