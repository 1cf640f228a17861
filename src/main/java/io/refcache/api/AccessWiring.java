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
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import org.jboss.logging.Logger;

/** Builds sign-in and the rules, mounts the gate, and warns of settings that leave a door open. */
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
    reloader.register(Reloader.Kind.RULES, renewed -> signIn.renew(renewed.access()));
    if (signIn.isRequired()) {
      var refusals = new Refusals(protocols, fallback, "sign_in", meters, budget);
      starting
          .router()
          .route()
          .order(RouteOrder.SIGN_IN)
          .handler(new SignInGate(signIn, access.anonymousPaths(), refusals));
    }
    LOG.info(summary(access));
    warnings(access).forEach(LOG::warn);
  }

  private static String summary(AccessSettings access) {
    return "Sign-in is %s, and access rules are %s"
        .formatted(
            access.signIn() ? "on" : "off",
            access.rulesEnabled() ? "on (" + access.rules().size() + ")" : "off");
  }

  static List<String> warnings(AccessSettings access) {
    List<String> warnings = new ArrayList<>();
    if (!access.signIn() && !isLoopback(access.host())) {
      warnings.add(
          "Listening on %s with no sign-in: whoever reaches the port may use the catalog. Set %s."
              .formatted(access.host(), AccessSettings.SIGN_IN));
    }
    if (access.signIn() && access.audience() == null) {
      warnings.add(
          "Tokens that the issuer made for any other service are accepted. Set %s."
              .formatted(AccessSettings.AUDIENCE));
    }
    if (!access.rulesEnabled() && !access.rules().isEmpty()) {
      warnings.add("The access rules are not in force. Set " + AccessSettings.RULES_ENABLED + ".");
    }
    return warnings;
  }

  private static boolean isLoopback(String host) {
    try {
      return InetAddress.getByName(host).isLoopbackAddress();
    } catch (UnknownHostException e) {
      throw new ConfigurationException("quarkus.http.host: " + e.getMessage());
    }
  }
}
