package io.refcache.iceberg.merge;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.refcache.catalog.merge.ContentMerger.Job;
import io.refcache.catalog.merge.ContentMerger.Purpose;
import io.refcache.catalog.merge.ContentMerger.Refused;
import io.refcache.model.Hash;
import java.util.Collection;
import java.util.List;

/**
 * Words a refusal: its cause, the commits behind it, and the ways out, those that lose nothing
 * first.
 */
final class RefusalText {
  private static final int MOST_NAMED = 3;

  private RefusalText() {}

  /** {@code cause} goes on from "cannot be combined". */
  static Refused of(Job job, String cause) {
    Purpose purpose = job.sides().purpose();
    if (purpose == Purpose.REVERT) {
      return new Refused(
          "The commit's change to the table cannot be undone" + cause,
          commits("It was changed since in", job.history().targetCommits())
              + "To lose nothing, revert the later commits first, or correct the rows with a job. A forced revert loses all later changes to the table.");
    }
    return new Refused(
        "The changes to the table cannot be combined" + cause,
        purpose == Purpose.RESTORE || purpose == Purpose.TAKE
            ? ""
            : commits("The source changed it in", job.history().sourceCommits())
                + commits("The target changed it in", job.history().targetCommits())
                + commits(
                    "The target lacks its earlier changes, which you could copy first, in",
                    job.history().missingCommits())
                + "To lose nothing, run the job again on a new branch of the target. Choosing a side loses the other's changes to the table.");
  }

  /** Such as "a, b, c and 4 more". */
  static String some(Collection<String> names) {
    return names.stream().limit(MOST_NAMED).collect(joining(", "))
        + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
  }

  private static String commits(String lead, List<Hash> commits) {
    return commits.isEmpty()
        ? ""
        : lead + " " + some(Lists.transform(commits, Hash::abbreviated)) + ". ";
  }
}
