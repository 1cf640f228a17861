package io.refcache.api.nessie.filter;

import static java.util.Objects.requireNonNullElse;

import io.refcache.support.MemoryAccount;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.ImmutableReferenceMetadata;
import org.projectnessie.model.LogResponse;
import org.projectnessie.model.Operation;
import org.projectnessie.model.Reference;
import org.projectnessie.model.ReferenceMetadata;

/** What the filter of each listing can see of an item. Absent text is empty, never null. */
public final class Vocabularies {
  /** An item of the entries of a commit. */
  public record Entry(ContentKey key, Content.Type type) {}

  private static final int BYTES_PER_OPERATION = 640;

  private static final Map<String, Function<ContentKey, Object>> KEY =
      Map.of(
          "key", ContentKey::toString,
          "encodedKey", ContentKey::toPathString,
          "keyElements", ContentKey::getElements,
          "name", ContentKey::getName,
          "namespace", Vocabularies::namespace,
          "namespaceElements", key -> key.getElements().subList(0, key.getElementCount() - 1));

  private static final Map<String, Function<CommitMeta, Object>> COMMIT =
      Map.ofEntries(
          Map.entry("hash", meta -> text(meta.getHash())),
          Map.entry("committer", meta -> text(meta.getCommitter())),
          Map.entry("author", meta -> text(meta.getAuthor())),
          Map.entry("authors", CommitMeta::getAllAuthors),
          Map.entry("signedOffBy", meta -> text(meta.getSignedOffBy())),
          Map.entry("allSignedOffBy", CommitMeta::getAllSignedOffBy),
          Map.entry("message", CommitMeta::getMessage),
          Map.entry("commitTime", meta -> requireNonNullElse(meta.getCommitTime(), Instant.EPOCH)),
          Map.entry("authorTime", meta -> requireNonNullElse(meta.getAuthorTime(), Instant.EPOCH)),
          Map.entry("properties", CommitMeta::getProperties),
          Map.entry("allProperties", CommitMeta::getAllProperties),
          Map.entry("parentCommitHashes", CommitMeta::getParentCommitHashes));

  private static final Map<String, Function<ReferenceMetadata, Object>> METADATA =
      Map.of(
          "numCommitsAhead", metadata -> requireNonNullElse(metadata.getNumCommitsAhead(), 0),
          "numCommitsBehind", metadata -> requireNonNullElse(metadata.getNumCommitsBehind(), 0),
          "numTotalCommits", metadata -> requireNonNullElse(metadata.getNumTotalCommits(), 0L),
          "commonAncestorHash", metadata -> text(metadata.getCommonAncestorHash()),
          "commitMetaOfHEAD", metadata -> valuesOf(COMMIT, head(metadata)));

  public static final Vocabulary<Reference> REFERENCES =
      new Vocabulary<Reference>("ref.metadata", "refMeta", "commit")
          .value("refType", reference -> reference.getType().name())
          .fields(
              "ref",
              Function.<Reference>identity(),
              Map.of("name", Reference::getName, "hash", reference -> text(reference.getHash())))
          .fields(
              "ref",
              Vocabularies::metadata,
              Map.of("metadata", metadata -> valuesOf(METADATA, metadata)))
          .fields("refMeta", Vocabularies::metadata, METADATA)
          .fields("commit", reference -> head(metadata(reference)), COMMIT);

  public static final Vocabulary<LogResponse.LogEntry> HISTORY =
      new Vocabulary<LogResponse.LogEntry>("operations")
          .fields("commit", LogResponse.LogEntry::getCommitMeta, COMMIT)
          .value("operations", Vocabularies::operations);

  public static final Vocabulary<Entry> ENTRIES =
      new Vocabulary<Entry>()
          .fields("entry", Entry::key, KEY)
          .fields("entry", Entry::type, Map.of("contentType", Content.Type::name));

  public static final Vocabulary<ContentKey> DIFF =
      new Vocabulary<ContentKey>().fields("key", Function.<ContentKey>identity(), KEY);

  private Vocabularies() {}

  /** Not by the model's namespace, which refuses the name "." although a key may have it. */
  private static String namespace(ContentKey key) {
    String encoded = key.toPathString();
    return encoded.substring(0, Math.max(0, encoded.lastIndexOf('.')));
  }

  private static List<Map<String, Object>> operations(LogResponse.LogEntry entry) {
    List<Operation> all = requireNonNullElse(entry.getOperations(), List.of());
    List<Map<String, Object>> operations = new ArrayList<>();
    for (Operation operation : all) {
      MemoryAccount.current()
          .charge(BYTES_PER_OPERATION + 6L * operation.getKey().toString().length());
      Map<String, Object> fields = valuesOf(KEY, operation.getKey());
      if (operation instanceof Operation.Put put) {
        Content content = put.getContent();
        fields.put("type", "PUT");
        fields.put(
            "content", Map.of("type", content.getType().name(), "id", text(content.getId())));
      } else {
        fields.put("type", "DELETE");
        fields.put("content", Map.of("type", "", "id", ""));
      }
      operations.add(fields);
    }
    return operations;
  }

  static <T> Map<String, Object> valuesOf(Map<String, Function<T, Object>> fields, T item) {
    Map<String, Object> values = new HashMap<>();
    fields.forEach((name, field) -> values.put(name, field.apply(item)));
    return values;
  }

  private static ReferenceMetadata metadata(Reference reference) {
    return requireNonNullElse(
        reference.getMetadata(), ImmutableReferenceMetadata.builder().build());
  }

  private static CommitMeta head(ReferenceMetadata metadata) {
    return requireNonNullElse(metadata.getCommitMetaOfHEAD(), CommitMeta.fromMessage(""));
  }

  private static String text(@Nullable String text) {
    return requireNonNullElse(text, "");
  }
}
