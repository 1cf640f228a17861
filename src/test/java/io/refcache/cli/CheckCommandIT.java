package io.refcache.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.NodeProcess;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code refcache check} refuses what a node would. */
class CheckCommandIT {
  @Test
  void rightSettingsPassWithoutTheirDatabase() {
    try (var check =
        new NodeProcess()
            .set("quarkus.datasource.jdbc.url", "jdbc:postgresql://127.0.0.1:1/none")
            .launch("check")) {
      assertThat(check.awaitExit()).as(check::log).isZero();
      assertThat(check.log()).isEqualToIgnoringNewLines("The settings and rules are valid.");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "nessie.server.authorization.rules.typo, role ==",
    "refcache.lease.term, soon",
    "refcache.peers.address, 0.0.0.0",
    "nessie.version.store.persist.cache-capacity-mb, 9000000",
    "quarkus.http.idle-timeout, soon",
    "quarkus.http.ssl.certificate.files, missing.pem"
  })
  void aWrongOneIsNamed(String setting, String value) {
    try (var check =
        new NodeProcess()
            .set("nessie.server.authorization.enabled", true)
            .set(setting, value)
            .launch("check")) {
      assertThat(check.awaitExit()).as(check::log).isOne();
      assertThat(check.log()).contains(setting);
    }
  }
}
