package dev.holdfast.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A line is written as words: an owner, then H for holds, W for waits, Q for a place; lower case is shared. */
class DeadlocksTest {
    private long nextId = 1;

    @Test
    void theYoungestWaiterOfACycleIsTheVictim() {
        List<Deadlocks.Deadlock> found = Deadlocks.find(List.of(lock("x", 1, "a:H b:W"), lock("y", 1, "b:H a:W")));
        assertThat(found).hasSize(1);
        assertThat(found.get(0).cycle())
                .containsExactly(new Deadlocks.Link("client", "a", "y"), new Deadlocks.Link("client", "b", "x"));
        assertThat(found.get(0).victim().owner()).isEqualTo("a");
    }

    @Test
    void aChainIsNoCycle() {
        assertThat(victims(lock("x", 1, "a:H b:W"), lock("y", 1, "b:H c:W"))).isEmpty();
    }

    @Test
    void aPermitThatSomeoneElseWillGiveBackIsAWayOut() {
        assertThat(victims(lock("x", 2, "a:H c:H b:W"), lock("y", 1, "b:H a:W")))
                .isEmpty();
        assertThat(victims(lock("x", 2, "a:H c:H b:W"), lock("y", 1, "b:H a:W c:W")))
                .hasSize(1);
    }

    @Test
    void anUpgradeWaitsForItself() {
        assertThat(victims(lock("x", 1, "a:h a:W"))).containsExactly("a");
    }

    @Test
    void aReaderBehindAWaitingWriterWaitsForTheReadersAhead() {
        assertThat(victims(lock("x", 1, "a:h w:W b:w"), lock("y", 1, "b:H a:W")))
                .containsExactly("a");
    }

    @Test
    void aReservedPlaceBlocksLikeAHold() {
        assertThat(victims(lock("x", 1, "a:Q b:W"), lock("y", 1, "b:H a:W"))).containsExactly("a");
    }

    @Test
    void aLongRingHasOneVictimAndALongChainNone() {
        List<Deadlocks.Snapshot> locks = new ArrayList<>();
        for (int i = 0; i < 10_000; i++) {
            locks.add(lock("lock" + i, 1, i + ":H " + (i + 1) % 10_000 + ":W"));
        }
        assertThat(Deadlocks.find(locks))
                .singleElement()
                .satisfies(ring -> assertThat(ring.cycle()).hasSize(10_000));
        assertThat(Deadlocks.find(locks.subList(1, locks.size()))).isEmpty();
    }

    private static List<String> victims(Deadlocks.Snapshot... locks) {
        return Deadlocks.find(List.of(locks)).stream()
                .map(deadlock -> deadlock.victim().owner())
                .toList();
    }

    private Deadlocks.Snapshot lock(String name, int permits, String line) {
        List<Deadlocks.Entry> entries = new ArrayList<>();
        for (String word : line.split(" ", -1)) {
            char letter = word.charAt(word.length() - 1);
            char state = Character.toUpperCase(letter);
            long id = nextId++;
            String owner = word.substring(0, word.length() - 2);
            entries.add(new Deadlocks.Entry(
                    id, id, id, "client", owner, letter != state, state == 'H', state == 'W', state == 'W', false));
        }
        return new Deadlocks.Snapshot(name, Policies.FIFO, permits, entries);
    }
}
