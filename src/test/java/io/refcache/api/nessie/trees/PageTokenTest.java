package io.refcache.api.nessie.trees;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.api.http.Query;
import io.refcache.model.Hash;
import org.junit.jupiter.api.Test;
import org.projectnessie.model.ContentKey;

class PageTokenTest {
  @Test
  void aPageTokenWorksOnlyOnItsOwnRoute() {
    var key = ContentKey.of("a.b", "€*");
    String token =
        PageToken.encode(PageToken.Listing.ENTRIES, Hash.EMPTY, key.toPathStringEscaped());
    var query = new Query("page-token=" + token);

    assertThat(PageToken.of(query, PageToken.Listing.ENTRIES, 2).key(1)).isEqualTo(key);
    assertThatThrownBy(() -> PageToken.of(query, PageToken.Listing.HISTORY, 2))
        .hasMessageContaining("page-token");
  }
}
