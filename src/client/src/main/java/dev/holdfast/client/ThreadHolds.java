package dev.holdfast.client;

import dev.holdfast.protocol.Mode;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What each thread holds through one client's {@link DistributedLock}s, so that any view of a name can re-enter. */
final class ThreadHolds {
    /** A hold, and how often it has been entered in each mode. */
    static final class Entered {
        final Hold hold;
        private final int[] counts = new int[2];

        private Entered(Hold hold) {
            this.hold = hold;
        }

        int count(Mode mode) {
            return counts[index(mode)];
        }

        void add(Mode mode, int change) {
            counts[index(mode)] += change;
        }

        boolean isLeft() {
            return counts[0] == 0 && counts[1] == 0;
        }

        private static int index(Mode mode) {
            return mode == Mode.SHARED ? 1 : 0;
        }
    }

    // One for each client: a thread's hold through one client is no hold through another.
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<Map<String, Entered>> byName = ThreadLocal.withInitial(HashMap::new);

    @Nullable
    Entered get(String name) {
        return byName.get().get(name);
    }

    void put(Hold hold, Mode mode) {
        Entered entered = new Entered(hold);
        entered.add(mode, 1);
        byName.get().put(hold.name(), entered);
    }

    void remove(String name) {
        byName.get().remove(name);
    }
}
