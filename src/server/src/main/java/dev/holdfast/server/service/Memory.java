package dev.holdfast.server.service;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.holdfast.core.Lease;
import dev.holdfast.core.Lock;
import dev.holdfast.server.store.StoredLock;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The last committed state of recent locks and live leases. It is only a guess at the present: the write checks it.
 * The locks are for the committer alone.
 */
final class Memory {
    private static final int BYTES_PER_LOCK = 500;
    private static final int BYTES_PER_SEQUENCER = 400;
    private static final long LEAST_BYTES = 8L << 20;
    private static final long MOST_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 4, 128L << 20);

    private record Entry(StoredLock stored, long bytes) {}

    private final Map<String, Entry> locks = new LinkedHashMap<>();
    private final Cache<Long, Lease> leases =
            Caffeine.newBuilder().maximumSize(100_000).executor(Runnable::run).build();
    private final Cache<String, Boolean> lined = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofMillis(100))
            .executor(Runnable::run)
            .build();
    private final LongSupplier spareBytes;
    private long bytes;

    /** The locks give way when little of the heap is spare. */
    Memory(LongSupplier spareBytes) {
        this.spareBytes = spareBytes;
    }

    /** Takes a lock out, because a step changes it in place: only a commit puts it back. */
    @Nullable
    StoredLock take(String name) {
        Entry entry = locks.remove(name);
        if (entry == null) {
            return null;
        }
        bytes -= entry.bytes;
        return entry.stored;
    }

    @Nullable
    Lock peek(String name) {
        Entry entry = locks.get(name);
        return entry == null ? null : entry.stored.lock();
    }

    void put(StoredLock stored) {
        Lock lock = stored.lock();
        long size = BYTES_PER_LOCK
                + (long) BYTES_PER_SEQUENCER * lock.line().size()
                + 2 * (lock.name().length() + lock.line().labelChars());
        if (lock.line().queue().size() > 1) {
            lined.put(lock.name(), true);
        }
        Entry replaced = locks.put(lock.name(), new Entry(stored, size));
        bytes += size - (replaced == null ? 0 : replaced.bytes);
        long budget = Math.min(MOST_BYTES, Math.max(LEAST_BYTES, spareBytes.getAsLong()));
        for (Iterator<Entry> oldest = locks.values().iterator(); bytes > budget && locks.size() > 1; oldest.remove()) {
            bytes -= oldest.next().bytes;
        }
    }

    /** Whether several were in line for this lock a moment ago. Any thread may ask. */
    boolean hadLine(String name) {
        return lined.getIfPresent(name) != null;
    }

    @Nullable
    Lease lease(long id) {
        return leases.getIfPresent(id);
    }

    void put(Lease lease) {
        if (lease.live()) {
            leases.put(lease.id(), lease);
        } else {
            leases.invalidate(lease.id());
        }
    }
}
