package io.refcache.api.serving;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import io.refcache.api.http.Answer;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCodec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.projectnessie.model.ContentKey;

/**
 * An answer as its status, its body and its tables. The ETag follows from the body. No other result
 * is shared.
 */
public final class AnswerCodec implements ResultCodec<Result> {
  @Override
  public int format() {
    return 1;
  }

  @Override
  public byte[] encode(Result result) {
    Answer answer = (Answer) result;
    var bytes = new ByteArrayOutputStream(answer.heapBytes());
    var out = CodedOutputStream.newInstance(bytes);
    try {
      out.writeUInt32NoTag(answer.status());
      out.writeByteArrayNoTag(answer.body());
      for (ContentKey table : answer.tables()) {
        out.writeUInt32NoTag(table.getElementCount());
        for (String element : table.getElements()) {
          out.writeStringNoTag(element);
        }
      }
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  @Override
  public Answer decode(byte[] bytes) {
    var in = CodedInputStream.newInstance(bytes);
    try {
      in.readUInt32(); // The status, which is 200 for all that is shared.
      byte[] body = in.readByteArray();
      List<ContentKey> tables = new ArrayList<>();
      while (!in.isAtEnd()) {
        List<String> elements = new ArrayList<>();
        for (int left = in.readUInt32(); left > 0; left--) {
          elements.add(in.readString());
        }
        tables.add(ContentKey.of(elements));
      }
      return Answer.ofChargedRead(body, tables);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
