package io.refcache.iceberg.warehouse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.apache.iceberg.exceptions.ForbiddenException;

/** The IAM policy that confines a session to what a grant allows. */
final class SessionPolicy {
  private static final int MAX_CHARACTERS = 2048;

  private SessionPolicy() {}

  /**
   * Covers the directories in the warehouse at {@code root}. The role's ARN tells the partition.
   */
  static String of(Grant grant, Location root, String roleArn) {
    List<String> reads = patterns(grant.reads(), root);
    List<String> writes = patterns(grant.writes(), root);
    List<String> lists = patterns(grant.lists(), root);
    if (reads.isEmpty() && writes.isEmpty()) {
      throw new ForbiddenException("The table has no directory of its own in %s.", root);
    }
    String partition = roleArn.startsWith("arn:aws-") ? roleArn.split(":", -1)[1] : "aws";
    String bucket = "arn:" + partition + ":s3:::" + root.bucket();
    ObjectNode policy = JsonNodeFactory.instance.objectNode().put("Version", "2012-10-17");
    ArrayNode statements = policy.putArray("Statement");
    if (!reads.isEmpty()) {
      allow(statements, List.of("s3:GetObject"), objects(bucket, reads));
      allow(statements, List.of("s3:GetBucketLocation"), List.of(bucket));
    }
    if (!writes.isEmpty()) {
      allow(
          statements,
          List.of("s3:PutObject", "s3:PutObjectTagging", "s3:AbortMultipartUpload"),
          objects(bucket, writes));
    }
    if (!lists.isEmpty()) {
      lists.forEach(
          allow(statements, List.of("s3:ListBucket"), List.of(bucket))
                  .putObject("Condition")
                  .putObject("StringLike")
                  .putArray("s3:prefix")
              ::add);
    }
    String text = policy.toString();
    if (text.length() > MAX_CHARACTERS) {
      throw new ForbiddenException(
          "The table's locations are too long for a session policy of %d characters.",
          MAX_CHARACTERS);
    }
    return text;
  }

  private static List<String> patterns(List<Location> directories, Location root) {
    return directories.stream()
        .filter(root::contains)
        .map(directory -> escape(directory.path()) + "/*")
        .toList();
  }

  private static List<String> objects(String bucket, List<String> patterns) {
    return patterns.stream().map(pattern -> bucket + "/" + pattern).toList();
  }

  private static ObjectNode allow(
      ArrayNode statements, List<String> actions, List<String> resources) {
    ObjectNode statement = statements.addObject().put("Effect", "Allow");
    actions.forEach(statement.putArray("Action")::add);
    resources.forEach(statement.putArray("Resource")::add);
    return statement;
  }

  /** IAM's way to make a wildcard, or the start of a variable, stand for itself. */
  private static String escape(String path) {
    return path.replaceAll("[*?$]", "\\${$0}");
  }
}
