package dev.holdfast.client;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.LineEntry;
import dev.holdfast.protocol.LockInfo;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One candidate in, or observer of, a leader election. The leader is the holder of the lock, candidates follow in the
 * order they campaigned, and a term's fence is higher than that of every earlier term.
 */
public final class Election {
    private static final long NOBODY = 0;
    private static final long NOT_YET_TOLD = -1;

    private final LockClient client;
    private final String name;
    private @Nullable CompletableFuture<Hold> candidacy;

    Election(LockClient client, String name) {
        this.client = client;
        this.name = name;
    }

    /**
     * Waits until this candidate leads. Lead only while the hold {@linkplain Hold#isHeld() is held}; once it is lost,
     * stop, {@link #resign()} and campaign again. It fails as {@link LockClient} describes.
     *
     * @param note what observers learn about the leader, such as its address
     * @throws CancellationException if another thread resigns meanwhile
     */
    public Hold campaign(String note) throws InterruptedException {
        CompletableFuture<Hold> future = campaignAsync(note);
        try {
            return future.get();
        } catch (InterruptedException e) {
            resign();
            throw e;
        } catch (ExecutionException e) {
            throw Acquisition.forThisThread(e);
        }
    }

    /**
     * Campaigns without waiting.
     *
     * @throws IllegalStateException if this candidate is already campaigning or leading
     */
    public synchronized CompletableFuture<Hold> campaignAsync(String note) {
        if (candidacy != null && !candidacy.isCompletedExceptionally()) {
            if (!candidacy.isDone() || candidacy.join().isHeld()) {
                throw new IllegalStateException("This candidate is already campaigning or leading; resign first");
            }
            resign();
        }
        CompletableFuture<Hold> started =
                client.acquireAsync(name, LockOptions.DEFAULT.note(note).uncached());
        candidacy = started;
        return started;
    }

    /**
     * Stops leading or campaigning. Closing the leader's hold does the same.
     *
     * @throws HoldfastException as {@link Hold#close()} does
     */
    public void resign() {
        CompletableFuture<Hold> last;
        synchronized (this) {
            last = candidacy;
            candidacy = null;
        }
        if (last != null && !last.cancel(false) && !last.isCompletedExceptionally()) {
            last.join().close();
        }
    }

    /** Asks the service who leads. The entry has the leader's note, owner and fence. */
    public Optional<LineEntry> leader() {
        try {
            return leaderOf(client.api().inspect(name).value());
        } catch (HoldfastException e) {
            if (e.code() == ErrorCode.NO_SUCH_LOCK) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Tells the listener who leads now, and whenever that changes; empty while nobody does. */
    public Watch observe(Consumer<Optional<LineEntry>> listener) {
        AtomicLong told = new AtomicLong(NOT_YET_TOLD);
        return client.watch(name, lock -> {
            Optional<LineEntry> leader = leaderOf(lock);
            long term = leader.map(LineEntry::fence).orElse(NOBODY);
            if (told.getAndSet(term) != term) {
                listener.accept(leader);
            }
        });
    }

    private static Optional<LineEntry> leaderOf(LockInfo lock) {
        return lock.holders().stream().filter(holder -> !holder.evicted()).findFirst();
    }
}
