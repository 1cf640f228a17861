package io.refcache.tools;

import static io.refcache.tools.Failures.explain;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.model.OverloadedException;
import io.refcache.model.UnavailableException;
import java.io.EOFException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

class FailuresTest {
  @Test
  void aCauseIsGivenWithoutItsClass() {
    var reset = new IOException("Connection reset");

    assertThat(explain(new CompletionException(new IOException(reset))))
        .isEqualTo("Connection reset");
    assertThat(explain(new UnavailableException("No database.", new SQLException(reset))))
        .isEqualTo("No database. Connection reset");
    assertThat(explain(new OverloadedException("Try again."))).isEqualTo("Try again.");
  }

  @Test
  void aFailureWithNoMessageIsNamedByItsKind() {
    assertThat(explain(new IOException(new EOFException()))).contains("EOFException");
  }
}
