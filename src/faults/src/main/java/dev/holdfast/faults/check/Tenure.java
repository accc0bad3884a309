package dev.holdfast.faults.check;

import dev.holdfast.faults.history.Call;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A grant that its caller learnt of, and the time for which the caller was entitled to rely on it.
 *
 * @param asked the claim's first call, before which the grant cannot have been made
 * @param granted the call that brought the news
 * @param promise the call whose answer reaches furthest
 * @param cut the first attempt to let go of it or to evict it at once, whatever became of that attempt
 */
record Tenure(
        Call asked, Call granted, Call promise, @Nullable Call cut) {

    long fence() {
        return granted.fence();
    }

    boolean shared() {
        return granted.shared();
    }

    long from() {
        return granted.end();
    }

    /** Before {@link #from} if the news came too late to be of use. */
    long until() {
        return cut == null ? promise.until() : Math.min(promise.until(), cut.start());
    }

    /** The calls that show when it began and ended, and then the others. */
    List<Call> evidence(Call... others) {
        List<Call> calls = new ArrayList<>(List.of(granted, promise));
        if (cut != null) {
            calls.add(cut);
        }
        calls.addAll(List.of(others));
        return calls;
    }
}
