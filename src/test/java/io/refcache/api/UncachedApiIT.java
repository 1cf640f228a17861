package io.refcache.api;

import io.refcache.testing.NodeProcess;

class UncachedApiIT extends ApiContract {
  @Override
  NodeProcess start(NodeProcess node) {
    return node.set("refcache.cache.enabled", false).start();
  }
}
