package io.refcache.api;

import io.refcache.testing.NodeProcess;
import io.refcache.testing.TestDatabase;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestInstance;

/** What the API does whether or not it caches. All cases share one node. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ApiContract {
  static final int MAX_BODY_BYTES = 4 << 20;
  static final int MAX_OPERATIONS = 12_000;

  Api api;

  /** A node that is ready for the cases, made from one that has not started. */
  abstract NodeProcess start(NodeProcess node);

  @BeforeAll
  void startNode() {
    // On this heap a body of more than half a MiB is streamed.
    var node =
        new NodeProcess(TestDatabase.create())
            .jvmOptions("-Xmx256m")
            .set("refcache.limits.max-body-bytes", MAX_BODY_BYTES)
            .set("refcache.limits.max-operations", MAX_OPERATIONS);
    api = new Api(start(node));
  }

  @AfterAll
  void stopNode() {
    api.node().close();
  }

  @Nested
  class Routing extends RoutingCases {
    Routing() {
      super(ApiContract.this.api);
    }
  }

  @Nested
  class BadInput extends BadInputCases {
    BadInput() {
      super(ApiContract.this.api);
    }
  }

  @Nested
  class Listings extends ListingCases {
    Listings() {
      super(ApiContract.this.api);
    }
  }

  @Nested
  class Extensions extends ExtensionCases {
    Extensions() {
      super(ApiContract.this.api);
    }
  }
}
