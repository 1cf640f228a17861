package io.refcache.api.nessie.trees;

import io.refcache.api.http.Answer;
import io.refcache.api.http.Exchange;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.serving.WriteService;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.Revision;
import io.refcache.iceberg.directories.BranchDirectories;
import io.refcache.settings.Limits;
import jakarta.inject.Singleton;
import java.util.function.Function;

/** Queues the writes of Nessie's API, and has what they share. */
@Singleton
public record TreeWrites(
    Repository repository,
    Revisions revisions,
    WriteService writes,
    TableMergers mergers,
    PointerChecks pointers,
    PointerRights rights,
    BranchDirectories directories,
    Limits limits) {
  /**
   * Call on the event loop.
   *
   * @param target the ref that is written, with the hash that the client expects
   */
  public void submit(Exchange exchange, Revision target, Function<TreeWrite, Answer> work) {
    writes.submit(
        exchange,
        target.nameOrDetached(),
        write -> work.apply(new TreeWrite(this, exchange, target, write)));
  }
}
