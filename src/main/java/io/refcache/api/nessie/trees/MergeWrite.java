package io.refcache.api.nessie.trees;

import static io.refcache.api.http.ApiException.badRequest;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.api.http.Answer;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.NessieJson;
import io.refcache.api.serving.WriteRequest;
import io.refcache.catalog.Repository;
import io.refcache.catalog.merge.Combinations;
import io.refcache.catalog.merge.MergeOptions;
import io.refcache.catalog.reads.Revision;
import io.refcache.settings.TableMerges;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.api.v2.params.BaseMergeTransplant;
import org.projectnessie.api.v2.params.Merge;
import org.projectnessie.api.v2.params.Transplant;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.MergeKeyBehavior;
import org.projectnessie.model.MergeResponse;

/** One merge, transplant, revert or restore, on its worker. */
public final class MergeWrite {
  private final TreeWrite tree;
  private final TreeWrites services;
  private final Repository repository;
  private final WriteRequest write;
  private final Caller caller;
  private final String branch;
  private final boolean explains;
  private final Combinations combinations;

  public MergeWrite(TreeWrite tree) {
    this.tree = tree;
    this.services = tree.services;
    this.repository = services.repository();
    this.write = tree.write;
    this.caller = tree.caller;
    this.branch = tree.name();
    this.explains = tree.query().flag("explain");
    this.combinations = newCombinations();
  }

  public MergeResponse merge(Supplier<Merge> body) {
    write.require(Permission.VIEW_REFERENCE);
    Merge merge = body.get();
    // A content of the caller's own making would make it a commit in all but name.
    boolean onlyMerges =
        Stream.ofNullable(merge.getKeyMergeModes())
                .flatMap(List::stream)
                .allMatch(mode -> mode.getResolvedContent() == null)
            && caller.may(new Action(Permission.MERGE_INTO_REFERENCE, branch));
    if (onlyMerges) {
      write.markMerge();
    }
    requireWrite(
        merge.isDryRun(),
        onlyMerges ? Permission.MERGE_INTO_REFERENCE : Permission.COMMIT_CHANGE_AGAINST_REFERENCE);
    CommitMeta meta = requireNonNullElse(merge.getCommitMeta(), CommitMeta.fromMessage(""));
    if (meta.getMessage().isEmpty()) {
      meta = meta.toBuilder().message(messageOf(merge)).build();
    }
    CommitMeta fullMeta = tree.withHeaders(meta);
    Revision source =
        tree.sealed(
            write.from(services.revisions().of(merge.getFromRefName(), merge.getFromHash())));
    return merged(
        () ->
            repository.merge(
                tree.target, source, fullMeta, options(merge), combinations, tree.context()));
  }

  public MergeResponse transplant(Supplier<Transplant> body) {
    write.require(Permission.VIEW_REFERENCE);
    Transplant transplant = body.get();
    requireWrite(transplant.isDryRun(), Permission.COMMIT_CHANGE_AGAINST_REFERENCE);
    tree.requireCount("hashesToTransplant", transplant.getHashesToTransplant());
    String message = tree.withHeaders(CommitMeta.fromMessage(messageOf(transplant))).getMessage();
    List<Revision> commits =
        transplant.getHashesToTransplant().stream()
            .map(hash -> services.revisions().of(transplant.getFromRefName(), hash))
            .toList();
    // The repository takes only an unbroken chain, so the last commit vouches for all.
    tree.sealed(write.from(commits.get(commits.size() - 1)));
    write.copyingMessages();
    return merged(
        () ->
            repository.transplant(
                tree.target,
                commits,
                message.isEmpty() ? null : message,
                options(transplant),
                combinations,
                tree.context()));
  }

  /**
   * Reverts a commit or, given a key, restores that key to it.
   *
   * @param hash may have steps, and then need not have a start
   */
  public MergeResponse undo(
      String hash, @Nullable ContentKey key, String message, boolean force, boolean dryRun) {
    requireWrite(dryRun, Permission.COMMIT_CHANGE_AGAINST_REFERENCE);
    Revision commit = tree.sealed(write.from(services.revisions().of(branch, hash)));
    CommitMeta meta = tree.withHeaders(CommitMeta.fromMessage(message));
    var options =
        new MergeOptions(
            force ? MergeBehavior.FORCE : MergeBehavior.NORMAL, List.of(), dryRun, false, false);
    return merged(
        () ->
            key == null
                ? repository.revert(
                    tree.target, commit, meta, options, combinations, tree.context())
                : repository.restore(
                    tree.target, key, commit, meta, options, combinations, tree.context()));
  }

  /**
   * The answer to this merge or transplant. What was combined is a field of our own, and Nessie's
   * clients refuse unknown fields. Those of API v2 name themselves in a header.
   */
  public Answer answer(ApiVersion version, MergeResponse response) {
    boolean wanted =
        explains
            || (version == ApiVersion.V2 && !tree.request.headers().contains("Nessie-Client-Spec"));
    if (!wanted || combinations.summaries().isEmpty()) {
      return Answer.of(version.write(response));
    }
    ObjectNode json = NessieJson.read(version.write(response), ObjectNode.class);
    ArrayNode tables = json.putArray("combinedTables");
    combinations
        .summaries()
        .forEach(
            (key, summary) ->
                tables
                    .addObject()
                    .putPOJO("key", key)
                    .put("summary", summary.text())
                    .putPOJO("table", summary.figures()));
    return Answer.of(version.write(json));
  }

  private Combinations newCombinations() {
    String mode = tree.query().get("mode");
    try {
      return new Combinations(
          services
              .mergers()
              .of(caller, write::takenFrom, branch, mode == null ? null : TableMerges.parse(mode)),
          services.mergers().horizon);
    } catch (IllegalArgumentException e) {
      throw badRequest("The parameter 'mode' is wrong: " + e.getMessage());
    }
  }

  private void requireWrite(@Nullable Boolean dryRun, Permission permission) {
    if (Boolean.TRUE.equals(dryRun)) {
      write.markDryRun();
    } else {
      write.require(permission);
    }
  }

  private MergeOptions options(BaseMergeTransplant merge) {
    List<MergeKeyBehavior> modes = requireNonNullElse(merge.getKeyMergeModes(), List.of());
    for (MergeKeyBehavior mode : modes) {
      // Whether the merge succeeds tells if the guess was right.
      Content expected = mode.getExpectedTargetContent();
      if (expected != null) {
        caller.require(
            new Action(Permission.READ_ENTITY_VALUE, branch, mode.getKey(), expected.getType()));
      }
    }
    if (!Boolean.TRUE.equals(merge.isDryRun())) {
      tree.unlessApplied(() -> services.rights().ofMerge(caller, branch, modes));
      services.pointers().ofMerge(branch, modes);
    }
    return new MergeOptions(
        requireNonNullElse(merge.getDefaultKeyMergeMode(), MergeBehavior.NORMAL),
        modes,
        Boolean.TRUE.equals(merge.isDryRun()),
        Boolean.TRUE.equals(merge.isReturnConflictAsResult()),
        explains);
  }

  private MergeResponse merged(Supplier<MergeResponse> merge) {
    MergeResponse response =
        new MergeRedactor(caller, branch, write::takenFrom, write.isDryRun()).apply(merge);
    if (response.wasApplied()) {
      write.markCommitted();
    }
    return response;
  }

  private static String messageOf(BaseMergeTransplant request) {
    return requireNonNullElse(request.getMessage(), "");
  }
}
