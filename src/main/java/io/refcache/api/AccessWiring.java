package io.refcache.api;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.arc.All;
import io.quarkus.oidc.TenantIdentityProvider;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.refcache.access.KeyFetches;
import io.refcache.access.SignIn;
import io.refcache.access.TokenVerifier;
import io.refcache.api.http.Protocol;
import io.refcache.api.http.Refusals;
import io.refcache.api.http.RouteOrder;
import io.refcache.api.http.ServerStarting;
import io.refcache.api.http.SignInGate;
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.settings.AccessSettings;
import io.refcache.settings.Reloader;
import io.refcache.settings.Settings;
import io.refcache.settings.SettingsException;
import io.refcache.support.MemoryBudget;
import io.vertx.core.Vertx;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;
import org.jboss.logging.Logger;

/** Builds sign-in and the rules, and mounts the gate. */
@Singleton
final class AccessWiring {

  private static final Logger LOG = Logger.getLogger(AccessWiring.class);

  @Produces
  @Singleton
  SignIn signIn(Settings settings, TenantIdentityProvider provider, KeyFetches keys, Vertx vertx) {
    AccessSettings access = settings.access();
    try {
      return new SignIn(
          access,
          () -> {
            var verifier = new TokenVerifier(provider, keys, access);
            vertx.setPeriodic(
                access.keysRefreshInterval().toMillis(), timer -> verifier.refreshKeys());
            return verifier;
          });
    } catch (SettingsException e) {
      throw new ConfigurationException(e.getMessage());
    }
  }

  /** First, so that a wrong rule stops the start before the node joins its cluster. */
  void mount(
      @Observes @Priority(0) ServerStarting starting,
      SignIn signIn,
      @All List<Protocol> protocols,
      NessieProtocol fallback,
      Settings settings,
      MemoryBudget budget,
      MeterRegistry meters,
      Reloader reloader) {
    AccessSettings access = settings.access();
    reloader.register(Reloader.Kind.RULES, unused -> signIn.renew(reloader.grants()));
    if (signIn.isRequired()) {
      var refusals = new Refusals(protocols, fallback, "sign_in", meters, budget);
      starting
          .router()
          .route()
          .order(RouteOrder.SIGN_IN)
          .handler(new SignInGate(signIn, access.anonymousPaths(), refusals));
    }
    LOG.info(summary(access));
  }

  private static String summary(AccessSettings access) {
    return "Sign-in is %s, and access rules are %s"
        .formatted(
            access.signIn() ? "on" : "off",
            access.rulesEnabled() ? "on (" + access.rules().size() + ")" : "off");
  }
}
