package dev.holdfast.client;

import dev.holdfast.protocol.CycleStep;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.JsonObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * This wait could never end, because its caller holds a lock that those ahead of it are waiting for. The wait has been
 * withdrawn; the caller's other locks are still held. Unlock them, so that the others can go on, and start again. To
 * avoid it, take locks in one order, or together with {@link LockClient#acquireAll}.
 */
public final class DeadlockException extends HoldfastException {
    private static final long serialVersionUID = 1L;

    private final transient List<CycleStep> cycle;

    DeadlockException(String message, List<CycleStep> cycle, @Nullable String json) {
        super(ErrorCode.DEADLOCK, message, json, null);
        this.cycle = cycle;
    }

    /** From a problem or a {@code lost} event, which both carry the cycle. */
    static DeadlockException of(JsonObject json) {
        List<CycleStep> cycle = json.objects("cycle", CycleStep::read);
        StringBuilder message = new StringBuilder("Deadlock: ");
        for (CycleStep step : cycle) {
            message.append(who(step))
                    .append(" waits for ")
                    .append(JsonObject.quote(step.lock()))
                    .append(", behind ");
        }
        message.append(cycle.isEmpty() ? "this wait is part of a cycle" : who(cycle.get(0)));
        return new DeadlockException(message.toString(), cycle, json.toJsonText());
    }

    private static String who(CycleStep step) {
        String owner = step.owner();
        return JsonObject.quote(owner != null ? owner : step.clientId());
    }

    /**
     * Who waits for what. Each step waits behind the next, and the last behind the first. Empty for a refused upgrade,
     * where a thread would wait for itself.
     */
    public List<CycleStep> cycle() {
        return cycle;
    }

    @Override
    HoldfastException copy() {
        return new DeadlockException(String.valueOf(getMessage()), cycle, json().orElse(null));
    }
}
