package io.refcache.repository;

import static io.refcache.repository.RepositoryException.badRequest;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.model.EncodedObject;
import io.refcache.model.IndexEntry;
import io.refcache.model.ObjectCodec;
import java.util.UUID;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/** A client's content, made ready to store under a key. */
record Value(IndexEntry entry, EncodedObject object) {
  /** The content must have its id. */
  static Value of(String key, Content content) {
    if (!ObjectCodec.supports(content.getType())) {
      throw badRequest("Content type '" + content.getType().name() + "' is not supported.");
    }
    UUID contentId = contentId(key, content);
    EncodedObject object = ObjectCodec.encodeContent(content);
    return new Value(
        new IndexEntry(key, object.object().id(), content.getType(), contentId), object);
  }

  /** The index key of a key that is to be written. */
  static String keyOf(ContentKey contentKey) {
    if (contentKey.getElementCount() == 0) {
      throw badRequest("A content key must have at least one element.");
    }
    return requireUnicode(IndexEntry.keyOf(contentKey), "A content key");
  }

  /** JSON can spell half of a surrogate pair, which would come back from storage as '?'. */
  static String requireUnicode(String text, String what) {
    if (!UTF_8.newEncoder().canEncode(text)) {
      throw badRequest(what + " holds an unpaired surrogate, which is not Unicode text.");
    }
    return text;
  }

  private static UUID contentId(String key, Content content) {
    String text = String.valueOf(content.getId());
    try {
      UUID id = UUID.fromString(text);
      if (id.toString().equals(text)) {
        return id;
      }
    } catch (IllegalArgumentException e) {
      throw notAnId(key);
    }
    throw notAnId(key);
  }

  private static RepositoryException notAnId(String key) {
    return badRequest(
        "The content ID for key '"
            + IndexEntry.contentKeyOf(key)
            + "' is not a UUID that the server gave. A new key must not have a content ID.");
  }
}
