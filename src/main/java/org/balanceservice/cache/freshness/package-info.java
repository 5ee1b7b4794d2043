/**
 * The protocol that makes cached reads strictly serializable: plain Java with no I/O of its own, so
 * that it can be simulated.
 *
 * <p><b>The rule.</b> No answer shows a commit until it is <i>settled</i>: until no instance can
 * answer from before it. Shown sooner, it could be followed by an older answer elsewhere.
 *
 * <p><b>Knowing.</b> History is the log. Each line carries the position of its transaction, and a
 * {@link Snapshot} says which positions have committed. The {@link Heartbeat} notes the time,
 * renews this instance's member row, applies the lines that its last snapshot did not see, and
 * takes a {@link Lease} that runs from the noted time. A read within the lease therefore knows of
 * every commit that is more than one lease old.
 *
 * <p><b>Settling.</b> That leaves the commits of the last lease. After each beat an instance
 * publishes the snapshot that it has applied. What a beat found is settled once every member has
 * published a snapshot that sees it, or one lease later: see {@link Settlement}. The member list is
 * read with the snapshot, so an instance that is missing from it either joins later and reads the
 * log after that, or was removed by the {@link Roster} after its lease had run out. Snapshots grow
 * in the order of commits, so whatever committed before a settled commit is settled too.
 *
 * <p><b>Forgetting.</b> {@link Floors} hold the lowest acceptable version of each changed id. A
 * ticket is a number from one database sequence. A cached value carries one, and reflects every
 * commit made before it was drawn. So floors can be dropped, or never learned, once values with
 * older tickets are refused. That bound is the horizon. Raising it costs misses and never
 * freshness.
 *
 * <p><b>Timelines.</b> Versions, tickets and positions may repeat after a failover, crash or
 * restore. The database therefore holds a random name for its timeline, which none of those events
 * keeps. Every value carries it and every statement checks it. An instance that meets a new one
 * begins a new {@link Epoch}, and serves nothing for one lease: the new server may not list a
 * member that still holds a lease from the old.
 *
 * <p>Safety rests on the database and on clocks whose rates differ by less than 1%.
 */
@NullMarked
package org.balanceservice.cache.freshness;

import org.jspecify.annotations.NullMarked;
