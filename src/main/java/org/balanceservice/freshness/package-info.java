/**
 * The freshness protocol: plain Java with no I/O of its own, so that it can be simulated.
 *
 * <p>No cache is trusted. An instance tests every cached value against what it knows has changed,
 * and may answer only while a {@link Lease} says that this knowledge is complete enough.
 *
 * <p><b>Knowing.</b> Every change commits together with a row in the change log. The {@link
 * Heartbeat} notes the time, renews this instance's member row, reads the log, and is granted a
 * lease that runs from the noted time. A read that arrives within the lease therefore knows of
 * every change that committed more than one lease before it.
 *
 * <p><b>Acknowledging.</b> That leaves the changes of the last lease. The {@link Acknowledger}
 * holds a write's answer back until every member has confirmed it, or until one lease has passed.
 * An instance missing from the member list, which is read after the commit, either joins later and
 * reads the change in the log, or was removed by the {@link Roster} after its lease had run out.
 *
 * <p><b>Tickets.</b> Row ids commit out of order, so they can't serve as a cursor. A ticket is a
 * number from one database sequence. A log row holds the highest possible ticket until {@link
 * LogUpkeep} stamps it with one drawn after its commit. A reader that drew ticket T before its last
 * look asks for the rows above T and misses none.
 *
 * <p><b>Forgetting.</b> {@link Floors} hold the lowest acceptable version of each changed account.
 * A cached value carries a ticket, and reflects every commit made before that ticket was drawn. So
 * floors can be dropped, or never learned, once values with older tickets are refused. That bound
 * is the horizon. Raising it costs misses and never freshness.
 *
 * <p><b>Histories.</b> Versions and tickets mean nothing across a restore. The database therefore
 * holds a random name for its history, every value carries it, and an instance that meets a new
 * name starts a new {@link Epoch}.
 *
 * <p>Safety rests on the database and on clocks whose rates differ by less than 1%.
 */
@NullMarked
package org.balanceservice.freshness;

import org.jspecify.annotations.NullMarked;
