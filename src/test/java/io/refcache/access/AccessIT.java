package io.refcache.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.settings.AccessSettings;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.TestDatabase;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** All cases share one node, and leave {@code main} and {@code hidden} as they are. */
class AccessIT {
  private static GuardedCatalog shared;

  @BeforeAll
  static void start() throws Exception {
    shared = new GuardedCatalog();
  }

  @AfterAll
  static void stop() {
    shared.close();
  }

  @Test
  void aWrongRuleStopsTheStartAndIsNamed() {
    try (var node = new NodeProcess(TestDatabase.create())) {
      node.set(AccessSettings.RULES_ENABLED, true)
          .set(AccessSettings.RULES + "readers", "op == 'VIEW_REFRENCE'");

      assertThat(node.launch().awaitExit()).isNotZero();
      assertThat(node.log())
          .contains(AccessSettings.RULES + "readers: there is no operation 'VIEW_REFRENCE'")
          .doesNotContain("\tat ");
    }
  }

  @Nested
  class Tokens extends TokenCases {
    Tokens() {
      super(shared);
    }
  }

  @Nested
  class Reads extends ReadCases {
    Reads() {
      super(shared);
    }
  }

  @Nested
  class Writes extends WriteCases {
    Writes() {
      super(shared);
    }
  }

  @Nested
  class Extensions extends ExtensionCases {
    Extensions() {
      super(shared);
    }
  }

  @Nested
  class Transport extends TransportCases {
    Transport() {
      super(shared);
    }
  }
}
