package dev.holdfast.core;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** The policies that a node knows, by name. */
public final class Policies {
    public static final String FIFO = "fifo";
    public static final String SLIM = "slim";

    private record BuiltIn(String name, Function<List<Policy.Candidate>, Optional<Policy.Candidate>> pick)
            implements Policy {
        @Override
        public Optional<Candidate> next(Turn turn) {
            return pick.apply(turn.line());
        }
    }

    private static final Policy FIRST = new BuiltIn(FIFO, line -> Optional.of(line.get(0)));
    private static final Policy FIRST_ASKING = new BuiltIn(
            SLIM, line -> line.stream().filter(Policy.Candidate::asking).findFirst());

    private final Map<String, Policy> byName = new TreeMap<>(Map.of(FIFO, FIRST, "plump", FIRST, SLIM, FIRST_ASKING));

    /** The built-in policies and these, whose names must be new. */
    public Policies(List<Policy> plugins) {
        for (Policy plugin : plugins) {
            if (byName.putIfAbsent(plugin.name().toLowerCase(Locale.ROOT), plugin) != null) {
                throw new IllegalArgumentException("Two policies are named " + plugin.name());
            }
        }
    }

    /** The name to store for a policy that a person typed. */
    public Optional<String> canonicalName(String typed) {
        return Optional.ofNullable(byName.get(typed.strip().toLowerCase(Locale.ROOT)))
                .map(policy -> policy.name().toLowerCase(Locale.ROOT));
    }

    public String knownNames() {
        return String.join(", ", byName.keySet());
    }

    /** A node that lacks a lock's plug-in still serves the lock, in order. */
    Policy named(String name) {
        return byName.getOrDefault(name, FIRST);
    }
}
