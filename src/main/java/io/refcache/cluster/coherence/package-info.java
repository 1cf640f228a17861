/**
 * The protocol that keeps cached refs fresh, without I/O: the database, the peers, the clock and
 * randomness come in through {@link io.refcache.cluster.coherence.Environment}, so a simulation
 * runs these very classes.
 *
 * <p>Evicting after a commit cannot keep a cache fresh, because the message may be lost or late. So
 * the order is turned round, and the database enforces it:
 *
 * <ol>
 *   <li>A join starts empty. Each {@link io.refcache.cluster.coherence.MemberSession} has its own
 *       cache and guard.
 *   <li>A hit needs a running lease, timed from before its renewal was sent ({@code
 *       MemberSession}).
 *   <li>Before a ref changes, every caching member evicts it, voids its loads under way, and starts
 *       no other until the hold is released ({@code FillGuard}, {@code Acknowledgements}).
 *   <li>The change lands only if every caching member in the table has acknowledged, and the
 *       writer's own row is still there ({@code Authority#write}).
 *   <li>A hold is released only when the write's outcome is known ({@code WriteCoordinator}), or
 *       its writer's row is gone ({@code FillGuard}). Never on a timer.
 *   <li>A row is removed only by its owner, or after its counter has stood still for a whole term
 *       ({@code FailureDetector}).
 *   <li>A release brings the new tip only under a ticket, which the member drew with the hold while
 *       no other stood, and which any other hold, a join or a flush voids ({@code FillGuard}).
 *   <li>A hold names the keys whose contents its change alters. One with no list names all ({@code
 *       Hold}).
 *   <li>The tip that was cached when a hold arrived stays right for each key, until a hold names
 *       that key ({@code KeyTips}).
 * </ol>
 *
 * <p>So while a member's lease runs, its row exists (6); while its row exists, no ref changes
 * without its hold (4); and what it caches was loaded or written with no other hold in between (1,
 * 3, 5, 7). A change lands only on the tip that it expects, so it alters no key that its hold did
 * not name (8, 9).
 */
package io.refcache.cluster.coherence;
