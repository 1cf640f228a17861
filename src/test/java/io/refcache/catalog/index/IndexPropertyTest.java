package io.refcache.catalog.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.catalog.InMemoryObjectStore;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.model.IndexNode;
import io.refcache.model.codec.ObjectCodec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.projectnessie.model.Content;

class IndexPropertyTest {
  private static final int KEYS = 1500;

  private record Version(Index index, TreeMap<String, IndexEntry> expected) {}

  @Property(tries = 40, seed = "20240611", shrinking = ShrinkingMode.OFF)
  void behavesLikeASortedMap(@ForAll long seed) {
    var random = new Random(seed);
    var store = new InMemoryObjectStore();
    List<String> keys = keys(random);
    var versions = new ArrayList<Version>();
    versions.add(new Version(new Index(store::findAll, Hash.EMPTY), new TreeMap<>()));
    for (int round = 0; round < 12; round++) {
      Version before = versions.get(random.nextInt(4) == 0 ? random.nextInt(round + 1) : round);
      List<IndexEntry> edits = edits(random, keys);
      var expected = new TreeMap<>(before.expected());
      edits.forEach(
          edit -> expected.compute(edit.key(), (k, old) -> edit.isRemoval() ? null : edit));
      var made = new ArrayList<EncodedObject>();
      var after =
          new Version(new Index(store::findAll, before.index().edit(edits, made::add)), expected);
      store.putAll(made);
      versions.add(after);

      assertThat(after.index().find(keys)).isEqualTo(expected);
      assertSoundShape(after.index(), made);
      Version other = versions.get(random.nextInt(versions.size()));
      int from = random.nextInt(KEYS);
      assertRange(other, after, "", null);
      assertRange(other, after, keys.get(from), keys.get(random.nextInt(from, KEYS)));
    }
  }

  /** Long keys make narrow nodes, and so trees of many levels. */
  private static List<String> keys(Random random) {
    int longest = List.of(1, 150, 500).get(random.nextInt(3));
    var keys = new TreeSet<String>();
    while (keys.size() < KEYS) {
      String tail = (random.nextBoolean() ? "x" : "語").repeat(random.nextInt(longest));
      keys.add(random.nextInt(40) + "\0" + random.nextInt(1000) + tail);
    }
    return List.copyOf(keys);
  }

  private static List<IndexEntry> edits(Random random, List<String> keys) {
    int start = random.nextBoolean() ? random.nextInt(10) : random.nextInt(KEYS);
    int end = random.nextBoolean() ? KEYS : random.nextInt(start, KEYS);
    double touched = List.of(0.003, 0.2, 0.99, 1.0).get(random.nextInt(4));
    double removed = List.of(0.0, 0.0, 0.5, 1.0).get(random.nextInt(4));
    var edits = new ArrayList<IndexEntry>();
    for (String key : keys.subList(start, end)) {
      if (random.nextDouble() < touched) {
        byte value = (byte) random.nextInt(3);
        edits.add(
            random.nextDouble() < removed
                ? IndexEntry.removal(key)
                : new IndexEntry(
                    key, Hash.of(new byte[] {value}), Content.Type.UDF, new UUID(1, value)));
      }
    }
    return edits;
  }

  private static void assertRange(Version before, Version after, String from, String until) {
    var keys = new TreeSet<>(before.expected().keySet());
    keys.addAll(after.expected().keySet());
    var entries = new ArrayList<IndexEntry>();
    var differences = new ArrayList<Difference>();
    for (String key : until == null ? keys.tailSet(from) : keys.subSet(from, until)) {
      var difference = new Difference(key, before.expected().get(key), after.expected().get(key));
      if (difference.to() != null) {
        entries.add(difference.to());
      }
      if (!Objects.equals(difference.from(), difference.to())) {
        differences.add(difference);
      }
    }
    var scanned = new ArrayList<IndexEntry>();
    after.index().scan(from, until).forEachRemaining(scanned::add);
    assertThat(scanned).isEqualTo(entries);
    var found = new ArrayList<Difference>();
    before.index().diff(after.index(), from, until).forEachRemaining(found::add);
    assertThat(found).isEqualTo(differences);
  }

  private static void assertSoundShape(Index index, List<EncodedObject> made) {
    Set<Hash> reached = new HashSet<>();
    var byId = new HashMap<Hash, IndexNode>();
    List<Hash> level = index.root().isEmpty() ? List.of() : List.of(index.root());
    while (!level.isEmpty()) {
      reached.addAll(level);
      var below = new ArrayList<Hash>();
      for (Hash id : level) {
        IndexNode node = index.objects().load(id, IndexNode.class);
        byId.put(id, node);
        boolean isLast = id.equals(level.get(level.size() - 1));
        assertThat(node.entries().size()).isBetween(isLast ? 1 : 2, 40);
        below.addAll(node.level() > 0 ? node.references() : List.of());
      }
      assertThat(level.stream().map(id -> byId.get(id).level()).distinct()).hasSize(1);
      level = below;
    }
    for (EncodedObject node : made) {
      assertThat(reached.contains(node.object().id())).as("every new node is used").isTrue();
      assertThat(ObjectCodec.decode(node.object().id(), node.bytes())).isEqualTo(node.object());
    }
  }
}
