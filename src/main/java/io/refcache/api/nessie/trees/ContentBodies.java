package io.refcache.api.nessie.trees;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.refcache.api.http.BodyWriter;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.NessieJson;
import io.refcache.catalog.reads.Resolved;
import io.refcache.cluster.cache.results.Memoizer;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.model.Ref;
import io.refcache.model.StoredContent;
import io.refcache.support.MemoryAccount;

/**
 * Writes Nessie's {@code ContentResponse}. It names the tip, so every commit outdates it for all
 * tables of the branch. The content's own JSON is kept, and only the reference is written anew.
 */
final class ContentBodies {
  private static final byte[] BEGINNING = "{\"content\":".getBytes(UTF_8);

  private final Memoizer<byte[]> contents;

  ContentBodies(ResultCache<Result> results) {
    this.contents = new Memoizer<>(results, "CONTENT_JSON", json -> json.length);
  }

  BodyWriter of(StoredContent content, Resolved at) {
    byte[] json =
        contents.compute(
            content.id().toString(),
            () -> {
              MemoryAccount.current().charge(content.heapBytes());
              return NessieJson.write(content.content());
            });
    Ref ref = at.ref();
    var ending = new StringBuilder(192).append(",\"effectiveReference\":{\"type\":\"");
    if (ref == null) {
      ending.append("DETACHED");
    } else {
      ending.append(ref.type()).append("\",\"name\":\"");
      JsonStringEncoder.getInstance().quoteAsString(ref.name(), ending);
    }
    ending.append("\",\"hash\":\"").append(at.commit()).append("\"}}");
    return out -> {
      out.write(BEGINNING);
      out.write(json);
      out.write(ending.toString().getBytes(UTF_8));
      return false;
    };
  }

  /** As API v1 has it: the content alone. */
  BodyWriter bare(StoredContent content) {
    MemoryAccount.current().charge(content.heapBytes());
    return ApiVersion.V1.body(content.content());
  }
}
