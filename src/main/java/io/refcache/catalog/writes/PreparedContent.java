package io.refcache.catalog.writes;

import static io.refcache.model.RepositoryException.badRequest;

import io.refcache.model.EncodedObject;
import io.refcache.model.IndexEntry;
import io.refcache.model.codec.ObjectCodec;
import io.refcache.support.MemoryAccount;
import java.util.UUID;
import java.util.regex.Pattern;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Namespace;

/** A client's content, made ready to store under a key. */
public record PreparedContent(IndexEntry entry, EncodedObject object) {
  private static final Pattern ID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  /** The content must have its id. */
  public static PreparedContent of(String key, Content content) {
    if (!ObjectCodec.supports(content.getType())) {
      throw badRequest("Content type '" + content.getType().name() + "' is not supported.");
    }
    UUID contentId = contentId(key, content);
    if (content instanceof Namespace namespace) {
      namespace
          .getProperties()
          .keySet()
          .forEach(name -> requireUnicode(name, "The name of a property"));
    }
    EncodedObject object = ObjectCodec.encodeContent(content);
    MemoryAccount.current().charge(object.bytes().length);
    if (!readsBack(object)) {
      throw badRequest(
          "The content for key '%s' would not read back as it was sent."
              .formatted(IndexEntry.contentKeyOf(key)));
    }
    return new PreparedContent(
        new IndexEntry(key, object.object().id(), content.getType(), contentId), object);
  }

  /** The writer's own cache would hide an object that no other node can read. */
  private static boolean readsBack(EncodedObject encoded) {
    try {
      return ObjectCodec.decode(encoded.object().id(), encoded.bytes()).equals(encoded.object());
    } catch (IllegalStateException e) {
      return false;
    }
  }

  /** The index key of a key that is to be written. */
  public static String keyOf(ContentKey contentKey) {
    if (contentKey.getElementCount() == 0) {
      throw badRequest("A content key must have at least one element.");
    }
    return requireUnicode(IndexEntry.keyOf(contentKey), "A content key");
  }

  /** JSON can spell half of a surrogate pair, which would come back from storage as '?'. */
  public static String requireUnicode(String text, String what) {
    if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
      throw badRequest(what + " holds an unpaired surrogate, which is not Unicode text.");
    }
    return text;
  }

  private static UUID contentId(String key, Content content) {
    String text = String.valueOf(content.getId());
    if (!ID.matcher(text).matches()) {
      throw badRequest(
          "The content ID for key '%s' is not a UUID that the server gave. A new key must not have a content ID."
              .formatted(IndexEntry.contentKeyOf(key)));
    }
    return UUID.fromString(text);
  }
}
