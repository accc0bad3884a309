package dev.holdfast.cli;

import dev.holdfast.client.HoldfastException;
import dev.holdfast.client.LossReason;
import dev.holdfast.client.RestApi;
import dev.holdfast.protocol.LineEntry;
import dev.holdfast.protocol.LockInfo;
import dev.holdfast.protocol.LockSettings;
import dev.holdfast.protocol.SequencerInfo;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Locks and sequencers in words. */
final class Wording {
    private static final int MOST_HOLDERS_NAMED = 3;

    private Wording() {}

    static String sequencer(SequencerInfo info) {
        String place = info.granted()
                ? "Holding " + info.lock() + " with fence " + info.fence()
                : "Queued for " + info.lock() + " as number " + info.position() + " in line";
        return place + " (sequencer " + info.sequencer() + ", expires in "
                + Durations.format(Duration.ofSeconds(Math.round(info.validForMs() / 1000.0))) + ")"
                + (info.recalled() ? "; someone is waiting" : "");
    }

    static String holders(List<LineEntry> holders) {
        int more = holders.size() - MOST_HOLDERS_NAMED;
        return holders.stream().limit(MOST_HOLDERS_NAMED).map(Wording::holder).collect(Collectors.joining(", "))
                + (more > 0 ? " and " + more + " more" : "");
    }

    private static String holder(LineEntry entry) {
        return entry.clientId()
                + (entry.owner() == null ? "" : " (" + entry.owner() + ")")
                + (entry.note() == null ? "" : " for \"" + entry.note() + "\"")
                + " with fence " + entry.fence();
    }

    /** Asks what stands in the way of these locks. It is only a courtesy, so it never fails. */
    static String obstacle(RestApi api, List<String> names) {
        for (String name : names) {
            LockInfo lock;
            try {
                lock = api.inspect(name).value();
            } catch (HoldfastException e) {
                break;
            }
            if (lock.locked()) {
                return name + " is held by " + holders(lock.holders());
            } else if (lock.delayedUntil() != null) {
                return name + " cannot be granted for another " + until(lock.delayedUntil());
            } else if (names.size() == 1 && !lock.queue().isEmpty()) {
                return name + " is kept for " + lock.queue().get(0).clientId() + ", who is first in line";
            }
        }
        return String.join(", ", names) + (names.size() == 1 ? " is busy" : " are not all free");
    }

    static String settings(LockSettings settings) {
        Long permits = settings.permits();
        return "policy " + settings.policy()
                + (permits == null || permits == 1 ? "" : ", " + permits + " permits")
                + timeRule("lock delay", settings.lockDelayMs())
                + timeRule("max hold", settings.maxHoldMs())
                + timeRule("recall grace", settings.recallGraceMs());
    }

    private static String timeRule(String name, @Nullable Long millis) {
        return millis == null || millis == 0 ? "" : ", " + name + " " + Durations.format(Duration.ofMillis(millis));
    }

    static String loss(LossReason reason) {
        return switch (reason) {
            case EXPIRED -> "it could not be renewed in time";
            case EVICTED -> "it was evicted";
            case CAPPED -> "it reached the lock's time limit";
            case REVOKED, CLIENT_CLOSED -> "it was revoked";
        };
    }

    static String until(Instant time) {
        return Durations.format(Duration.between(Instant.now(), time));
    }

    static String since(Instant time) {
        return Durations.format(Duration.between(time, Instant.now()));
    }

    static String time(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
