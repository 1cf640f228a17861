package io.refcache.blackbox;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** The refs that clients use, and how each is treated. */
enum Branch {
  STEADY_ONE(25, 0, 0),
  STEADY_TWO(15, 0, 0),
  /** Written so seldom that caches keep it through a fault. */
  QUIET(2, 0, 0),
  MOVING(20, 30, 0),
  FLEETING_ONE(20, 10, 40),
  FLEETING_TWO(8, 10, 60),
  TAG(10, 60, 40);

  static final List<Branch> ALL = List.of(values());

  private static final List<Branch> BY_SHARE =
      Arrays.stream(values())
          .flatMap(branch -> Collections.nCopies(branch.writeShare, branch).stream())
          .toList();

  final String ref = name().toLowerCase(Locale.ROOT);
  private final int writeShare;
  private final int assignPercent;
  private final int deletePercent;

  Branch(int writeShare, int assignPercent, int deletePercent) {
    this.writeShare = writeShare;
    this.assignPercent = assignPercent;
    this.deletePercent = deletePercent;
  }

  static Branch toRead(Random random) {
    return ALL.get(random.nextInt(ALL.size()));
  }

  static Branch toWrite(Random random) {
    return BY_SHARE.get(random.nextInt(BY_SHARE.size()));
  }

  Write.Kind nextChange(Random random) {
    int roll = random.nextInt(100);
    if (roll < assignPercent) {
      return Write.Kind.ASSIGN;
    }
    return roll < assignPercent + deletePercent ? Write.Kind.DELETE : Write.Kind.COMMIT;
  }

  /** Whether its commits stay reachable for ever, and so can be the targets of other refs. */
  boolean onlyGrows() {
    return assignPercent + deletePercent == 0;
  }

  String type() {
    return this == TAG ? "TAG" : "BRANCH";
  }
}
