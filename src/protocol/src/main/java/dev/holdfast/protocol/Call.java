package dev.holdfast.protocol;

import static dev.holdfast.protocol.ProblemException.invalid;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A call on a sequencer, sent alone or in a batch. Constructing one checks its limits. */
public sealed interface Call extends JsonValue {
    /** The call's path below {@code /v1}, and its {@code call} in a batch. */
    String name();

    /** The call as an item of a batch's {@code calls}. */
    default JsonValue inBatch() {
        return out -> writeFields(out.put("call", name()));
    }

    static Call read(String name, JsonObject json) {
        return switch (name) {
            case "acquire" -> json.has("token") ? Lock.read(json) : Acquire.read(json);
            case "sequencers" -> Enqueue.read(json);
            case "keep-alive" -> KeepAlive.read(json);
            case "release" -> new Release(onlyToken(json));
            case "revoke" -> new Revoke(onlyToken(json));
            case "in-use" -> InUse.read(json);
            case "validate" -> Validate.read(json);
            default ->
                throw invalid("Unknown call " + JsonObject.quote(name)
                        + "; the calls are acquire, sequencers, keep-alive, release, revoke, in-use and validate");
        };
    }

    private static String onlyToken(JsonObject json) {
        return token(json.allowOnly(Set.of("token")));
    }

    /** A token read from a file often ends in a newline, which is no part of it. */
    private static String token(JsonObject json) {
        return json.string("token").strip();
    }

    /**
     * Takes a sequencer and locks with it.
     *
     * @param several whether the names travel as {@code locks}, for a reply with {@code grants}
     */
    record Acquire(
            List<String> locks, boolean several, Terms terms, long waitMs, boolean cached, boolean detectDeadlock)
            implements Call {
        private static final Set<String> FIELDS =
                Terms.fieldsAnd("lock", "locks", "token", "waitMs", "cached", "detectDeadlock");

        public Acquire {
            locks = List.copyOf(locks);
            int most = several ? Limits.LOCKS_PER_ACQUIRE : 1;
            if (locks.isEmpty() || locks.size() > most) {
                throw invalid("locks must have 1 to " + most + " names, not " + locks.size());
            }
            Set<String> seen = new HashSet<>();
            for (String lock : locks) {
                Limits.name(several ? "A name in locks" : "lock", lock);
                if (several && !seen.add(lock)) {
                    throw invalid("locks names " + JsonObject.quote(lock) + " twice");
                }
            }
            Limits.range("waitMs", waitMs, 0, Limits.MAX_WAIT_MS);
            if (detectDeadlock && (terms.owner() == null || terms.owner().isEmpty())) {
                throw invalid("detectDeadlock needs an owner");
            }
            if (cached && terms.lease() == null) {
                throw invalid("cached needs a lease, whose event stream carries the recall");
            }
        }

        public Acquire(String lock, Terms terms, long waitMs) {
            this(List.of(lock), false, terms, waitMs, false, false);
        }

        static Acquire read(JsonObject json) {
            boolean several = json.allowOnly(FIELDS).has("locks");
            if (several && json.has("lock")) {
                throw invalid("Give lock or locks, not both");
            }
            return new Acquire(
                    several ? json.strings("locks") : List.of(json.string("lock")),
                    several,
                    Terms.read(json),
                    json.number("waitMs", 0),
                    json.flag("cached"),
                    json.flag("detectDeadlock"));
        }

        @Override
        public String name() {
            return "acquire";
        }

        @Override
        public void writeFields(JsonWriter out) {
            terms.writeFields(several ? out.put("locks", locks) : out.put("lock", locks.get(0)));
            out.put("waitMs", waitMs > 0 ? waitMs : null).flag("cached", cached).flag("detectDeadlock", detectDeadlock);
        }
    }

    /** Takes a place in line without asking for the lock. */
    record Enqueue(String lock, Terms terms) implements Call {
        private static final Set<String> FIELDS = Terms.fieldsAnd("lock");

        public Enqueue {
            Limits.name("lock", lock);
        }

        static Enqueue read(JsonObject json) {
            return new Enqueue(json.allowOnly(FIELDS).string("lock"), Terms.read(json));
        }

        @Override
        public String name() {
            return "sequencers";
        }

        @Override
        public void writeFields(JsonWriter out) {
            terms.writeFields(out.put("lock", lock));
        }
    }

    /** Locks with a sequencer that the caller already has. */
    record Lock(String token, long waitMs) implements Call {
        public Lock {
            Limits.range("waitMs", waitMs, 0, Limits.MAX_WAIT_MS);
        }

        static Lock read(JsonObject json) {
            return new Lock(Call.token(json.allowOnly(Set.of("token", "waitMs"))), json.number("waitMs", 0));
        }

        @Override
        public String name() {
            return "acquire";
        }

        @Override
        public void writeFields(JsonWriter out) {
            out.put("token", token).put("waitMs", waitMs);
        }
    }

    /** Renews a sequencer, for as long as last time if {@code ttlMs} is null. */
    record KeepAlive(String token, @Nullable Long ttlMs) implements Call {
        public KeepAlive {
            Limits.ttl(ttlMs);
        }

        static KeepAlive read(JsonObject json) {
            return new KeepAlive(Call.token(json.allowOnly(Set.of("token", "ttlMs"))), json.optionalNumber("ttlMs"));
        }

        @Override
        public String name() {
            return "keep-alive";
        }

        @Override
        public void writeFields(JsonWriter out) {
            out.put("token", token).put("ttlMs", ttlMs);
        }
    }

    /** Ends a hold. */
    record Release(String token) implements Call {
        @Override
        public String name() {
            return "release";
        }

        @Override
        public void writeFields(JsonWriter out) {
            out.put("token", token);
        }
    }

    /** Gives up a sequencer, held or not. */
    record Revoke(String token) implements Call {
        @Override
        public String name() {
            return "revoke";
        }

        @Override
        public void writeFields(JsonWriter out) {
            out.put("token", token);
        }
    }

    /**
     * Answers a recall of a cached lock that is being used.
     *
     * @param owner who is using it now, if not the owner that first took it
     */
    record InUse(String token, @Nullable String owner) implements Call {
        public InUse {
            Limits.text("owner", owner, Limits.LABEL_BYTES);
        }

        public InUse(String token) {
            this(token, null);
        }

        static InUse read(JsonObject json) {
            return new InUse(Call.token(json.allowOnly(Set.of("token", "owner"))), json.optionalString("owner"));
        }

        @Override
        public String name() {
            return "in-use";
        }

        @Override
        public void writeFields(JsonWriter out) {
            out.put("token", token).put("owner", owner);
        }
    }

    /** Asks whether a token proves that a client holds a lock now. */
    record Validate(String token, String lock, String clientId, Mode mode) implements Call {
        private static final Set<String> FIELDS = Set.of("token", "lock", "clientId", "mode");

        public Validate {
            Limits.name("lock", lock);
        }

        static Validate read(JsonObject json) {
            return new Validate(
                    Call.token(json.allowOnly(FIELDS)),
                    json.string("lock"),
                    json.string("clientId"),
                    Mode.of(json.optionalString("mode")));
        }

        @Override
        public String name() {
            return "validate";
        }

        @Override
        public void writeFields(JsonWriter out) {
            out.put("token", token).put("lock", lock).put("clientId", clientId).put("mode", mode.text());
        }
    }
}
