package io.refcache.warehouse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.apache.iceberg.exceptions.ForbiddenException;

/** The IAM policy that confines vended credentials to one table's directories. */
final class SessionPolicy {
  private static final int MAX_CHARACTERS = 2048;

  private SessionPolicy() {}

  /**
   * Covers the directories in the warehouse at {@code root}. The role's ARN tells the partition.
   */
  static String of(Grant grant, Location root, String roleArn) {
    List<String> prefixes =
        grant.directories().stream()
            .filter(root::contains)
            .map(directory -> escape(directory.path()) + "/*")
            .toList();
    if (prefixes.isEmpty()) {
      throw new ForbiddenException("The table has no directory of its own in %s.", root);
    }
    String partition = roleArn.startsWith("arn:aws-") ? roleArn.split(":", -1)[1] : "aws";
    String bucket = "arn:" + partition + ":s3:::" + root.bucket();
    ObjectNode policy = JsonNodeFactory.instance.objectNode().put("Version", "2012-10-17");
    ArrayNode statements = policy.putArray("Statement");
    allow(
        statements,
        grant.writes()
            ? List.of("s3:GetObject", "s3:PutObject", "s3:AbortMultipartUpload")
            : List.of("s3:GetObject"),
        prefixes.stream().map(prefix -> bucket + "/" + prefix).toList());
    prefixes.forEach(
        allow(statements, List.of("s3:ListBucket"), List.of(bucket))
                .putObject("Condition")
                .putObject("StringLike")
                .putArray("s3:prefix")
            ::add);
    allow(statements, List.of("s3:GetBucketLocation"), List.of(bucket));
    String text = policy.toString();
    if (text.length() > MAX_CHARACTERS) {
      throw new ForbiddenException(
          "The table's locations are too long for a session policy of %d characters. Use remote signing.",
          MAX_CHARACTERS);
    }
    return text;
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
