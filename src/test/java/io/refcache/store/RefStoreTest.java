package io.refcache.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.cluster.node.TestNode;
import io.refcache.testing.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The stores on PostgreSQL, through two nodes, with and without their caches. */
@ParameterizedClass(name = "cache enabled: {0}")
@ValueSource(strings = {"true", "false"})
class RefStoreTest extends RefStoreContract {
  private static TestNode a;
  private static TestNode b;

  @Parameter String cacheEnabled;

  @BeforeParameterizedClassInvocation
  static void start(String cacheEnabled) {
    var database = TestDatabase.create();
    a = new TestNode(database, "refcache.cache.enabled", cacheEnabled);
    b = new TestNode(database, "refcache.cache.enabled", cacheEnabled);
    if (Boolean.parseBoolean(cacheEnabled)) {
      a.awaitCaching();
      b.awaitCaching();
    }
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    a.close();
    b.close();
  }

  @Override
  RefStore a() {
    return a.refs();
  }

  @Override
  RefStore b() {
    return b.refs();
  }

  @Override
  ObjectStore objectsOfA() {
    return a.node().objects();
  }

  @Override
  ObjectStore objectsOfB() {
    return b.node().objects();
  }

  @Test
  void replacingAConfigurationGivesThePreviousOne() {
    assertThat(a.node().configs().put("kind", "one")).isEmpty();
    assertThat(b.node().configs().put("kind", "two")).contains("one");
    assertThat(a.node().configs().all()).containsEntry("kind", "two");
  }
}
