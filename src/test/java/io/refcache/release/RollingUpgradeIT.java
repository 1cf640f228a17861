package io.refcache.release;

import io.refcache.blackbox.RollingUpgrade;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.RedisProcess;
import org.junit.jupiter.api.Test;

class RollingUpgradeIT {
  @Test
  void nothingIsStaleOrFailsInAnUpgradeAndARollback() {
    try (var redis = new RedisProcess()) {
      RollingUpgrade.assertSafeThereAndBack(
          LatestRelease.jar(), NodeProcess.packagedJar(), redis.settings());
    }
  }
}
