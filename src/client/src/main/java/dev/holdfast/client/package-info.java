/**
 * The Java client of the Holdfast lock service. Start at {@link dev.holdfast.client.LockClient}.
 *
 * <h2>How it works</h2>
 *
 * <p>A client has at most one <em>lease</em>, opened by its first acquire. Every acquire that misses the cache makes a
 * <em>claim</em> of its own on that lease, with an id that is never used again. The service alone decides between
 * claims, also between two of one client. So threads exclude each other, share and count permits exactly as processes
 * do, and the client needs to know nothing of a lock's settings.
 *
 * <pre>
 *            granted           closed, and worth keeping
 * PENDING ------------&gt; IN_USE --------------------------&gt; IDLE
 *    |                    |    &lt;--------------------------   |
 *    | refused,           |      acquired with same options  | recalled, lost, idle too long,
 *    | abandoned          | closed                           | pushed out of the cache
 *    +-----------------&gt; ENDING &lt;----------------------------+
 * </pre>
 *
 * <p>A claim that is ending is released or revoked, again and again, until the service confirms it or the lease must
 * have expired. A claim in use never ends before its hold is closed, even if the hold is lost: its holder may still be working.
 *
 * <h2>What keeps it safe</h2>
 *
 * <ul>
 *   <li><b>One guard.</b> All state changes under one mutex. No I/O and no code of the user's runs under it.
 *   <li><b>Deadlines come from replies.</b> The lease's deadline is the moment a renewal was sent, plus the reply's
 *       {@code validForMs}, less a tenth of the lease, on {@link java.lang.System#nanoTime()}. The reply's {@code
 *       uncovered} list cuts it short for single claims, pending ones too, in the same step. An event can grant a lock
 *       but never extends a deadline, which is why it can be used at once however late it comes.
 *   <li><b>Lost stays lost.</b> Deadlines are checked before a grant is handed out, at each cache hit, at each {@code
 *       isHeld()} and before a renewal is applied. A lease past its deadline is left to expire, not deleted, so that the
 *       margin remains for holders to stop in; only the claims that nobody is using are given back. Those that were
 *       waiting start again on a new lease.
 *   <li><b>No orphans.</b> Replies and events may be lost, repeated or overtake each other. A grant or recall of a
 *       sequencer that no live claim owns is answered with a revoke.
 *   <li><b>The cache only hides an idle gap.</b> A hit continues an unbroken hold with the same mode and owner. Claims
 *       whose start or end means something (a note, a minimum or maximum hold, several locks) are never kept, and
 *       nothing is kept while recalls cannot be heard.
 * </ul>
 *
 * <h2>Threads</h2>
 *
 * <p>All are daemons. One renews the lease, one reads its events, and one keeps time and never blocks. Calls travel in
 * batches, normally one at a time, sent by a caller that has to wait anyway or else by a pooled thread. Callbacks run
 * on pooled threads, and one that blocks delays nothing else.
 */
@NullMarked
package dev.holdfast.client;

import org.jspecify.annotations.NullMarked;
