package io.refcache.iceberg.merge;

import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;

/** A seeded history of everything that pipelines and people do to a table on branches. */
final class RandomSteps {
  final History history;
  private final Random random;

  RandomSteps(Server server, int seed) {
    random = new Random(seed * 7919L + 1);
    random.nextInt();
    history = new History(server, 1 + (seed + 1) % 3, seed % 4 == 1, seed % 5 != 4);
    if (seed % 7 == 6) {
      history.mode = "snapshot";
      history.blind = true;
      history.a.change(
          "set the mode",
          table -> table.updateProperties().set("refcache.merge.tables", "snapshot").commit());
      history.reset(history.b, history.a.tip());
      history.reset(history.c, history.a.tip());
    }
  }

  /** A failure tells the steps that led to it. */
  void run(int steps, IntConsumer afterEach) {
    try {
      for (int step = 0; step < steps; step++) {
        step();
        afterEach.accept(step);
      }
      List.of(history.a, history.b, history.c).forEach(history::check);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(e + "\nafter:\n" + String.join("\n", history.steps), e);
    }
  }

  private void step() {
    Branch branch =
        random.nextInt(6) == 0 ? history.c : random.nextBoolean() ? history.a : history.b;
    Branch other = branch != history.a ? history.a : random.nextInt(4) == 0 ? history.c : history.b;
    int kind = random.nextInt(100);
    if (kind < 26) {
      merge(other, branch);
    } else if (kind < 31) {
      history.transplant(other, back(other), branch);
    } else if (kind < 36) {
      history.revert(branch, back(branch), random.nextInt(4) == 0);
    } else if (kind < 39) {
      history.restore(branch, 1 + back(branch));
    } else if (kind < 41) {
      history.reset(branch, history.commits(branch).get(1 + back(branch)));
    } else if (kind < 48) {
      branch.finishJob();
    } else if (kind < 83) {
      write(branch);
    } else {
      alter(branch);
    }
  }

  /** Two sides that are in conflict stay so, until one is chosen. */
  private void merge(Branch source, Branch target) {
    int way = random.nextInt(4);
    if (!history.merge(source, target).isEmpty()
        && (way > 1 || !history.take(source, target, way == 0).isEmpty())) {
      history.reset(source, target.tip());
    }
  }

  private void write(Branch branch) {
    int kind = branch.model().rows().isEmpty() ? 0 : random.nextInt(100);
    int position = random.nextInt(1000);
    Branch.How how = List.of(Branch.How.values()).get(random.nextInt(4));
    if (random.nextInt(4) == 0) {
      branch.later();
    }
    if (kind < 30) {
      branch.append(random.nextInt(4), random.nextInt(4));
    } else if (kind < 44) {
      branch.overwrite(random.nextInt(4));
    } else if (kind < 52) {
      branch.delete(position, 3);
    } else if (kind < 60) {
      branch.deleteRow(position, how);
    } else if (kind < 78 && history.keyed && random.nextBoolean()) {
      branch.upsert(History.SHARED_KEYS + random.nextInt(4), how);
    } else if (kind < 78) {
      branch.update(position, how);
    } else {
      branch.compact(1 + random.nextInt(8));
    }
  }

  private void alter(Branch branch) {
    List<String> labels = List.copyOf(branch.model().columns().keySet());
    String label = labels.isEmpty() ? null : labels.get(random.nextInt(labels.size()));
    switch (label == null ? 0 : random.nextInt(16)) {
      case 0, 1, 2 -> branch.addColumn();
      case 3 -> branch.renameColumn(label);
      case 4 -> branch.dropColumn(label);
      case 5 -> branch.widen();
      case 6 -> branch.repartition(random.nextBoolean());
      case 7 -> branch.rename();
      case 8 -> branch.importFile(random.nextInt(4));
      case 9 -> branch.stage();
      case 10 ->
          branch.change(
              "rewrite manifests", table -> table.rewriteManifests().clusterBy(file -> 1).commit());
      case 11 ->
          branch.change(
              "tag",
              table ->
                  table
                      .manageSnapshots()
                      .createTag("tag" + history.next(), table.currentSnapshot().snapshotId())
                      .commit());
      default -> branch.expire(1 + random.nextInt(2));
    }
  }

  /** One of the latest commits, but never the first ones, so that the table keeps a snapshot. */
  private int back(Branch branch) {
    int wanted = random.nextInt(3);
    if (history.commits(branch).size() < 5) {
      branch.append(0);
    }
    return Math.min(
        wanted, history.commits(branch).size() - 5 < 0 ? 0 : history.commits(branch).size() - 5);
  }
}
