package dev.holdfast.acceptance.plugins;

import dev.holdfast.core.Policy;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.function.Function;

/** One policy that works, and several that do not. */
public abstract class TestPolicies implements Policy {
    private final String name;
    private final Function<Turn, Optional<Candidate>> pick;

    TestPolicies(String name, Function<Turn, Optional<Candidate>> pick) {
        this.name = name;
        this.pick = pick;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Optional<Candidate> next(Turn turn) {
        return pick.apply(turn);
    }

    public static final class NewestFirst extends TestPolicies {
        public NewestFirst() {
            super(
                    "newest-first",
                    turn -> Optional.of(turn.line().get(turn.line().size() - 1)));
        }
    }

    public static final class Throws extends TestPolicies {
        public Throws() {
            super("broken-throws", turn -> {
                throw new IllegalStateException("A planted fault");
            });
        }
    }

    public static final class Recurses extends TestPolicies {
        public Recurses() {
            super("broken-recurses", turn -> new Recurses().next(turn));
        }
    }

    public static final class AnswersNull extends TestPolicies {
        @SuppressWarnings("NullOptional") // That is the fault.
        public AnswersNull() {
            super("broken-null", turn -> null);
        }
    }

    /** Picks a look-alike of the head, with a number that is not in the line. */
    public static final class Invents extends TestPolicies {
        public Invents() {
            super(
                    "broken-invents",
                    turn -> Optional.of((Candidate) Proxy.newProxyInstance(
                            Invents.class.getClassLoader(),
                            new Class<?>[] {Candidate.class},
                            (proxy, method, arguments) -> method.getName().equals("number")
                                    ? (Object) Long.MAX_VALUE
                                    : method.invoke(turn.line().get(0), arguments))));
        }
    }

    public static final class PicksHolder extends TestPolicies {
        public PicksHolder() {
            super(
                    "broken-picks-holder",
                    turn -> Optional.of((turn.holders().isEmpty() ? turn.line() : turn.holders()).get(0)));
        }
    }

    public static final class ClearsLine extends TestPolicies {
        public ClearsLine() {
            super("broken-clears-line", turn -> {
                turn.holders().clear();
                turn.line().clear();
                return Optional.empty();
            });
        }
    }
}
