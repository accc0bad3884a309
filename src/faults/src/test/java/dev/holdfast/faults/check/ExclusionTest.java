package dev.holdfast.faults.check;

import static dev.holdfast.faults.check.Violation.Kind.FENCE_ORDER;
import static dev.holdfast.faults.check.Violation.Kind.LINE_ORDER;
import static dev.holdfast.faults.check.Violation.Kind.OVERLAP;
import static dev.holdfast.faults.history.Outcome.OK;
import static dev.holdfast.faults.history.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.faults.Report;
import dev.holdfast.faults.history.Op;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Overlap, fence order and line order. */
class ExclusionTest {
    private final Story plain = new Story("plain/0");

    @Test
    void holdsThatEndByReleaseOrExpiryMayFollowEachOther() {
        plain.claim(1, 10).granted(0, 100).released(20);
        plain.claim(2, 20).granted(20, 100);
        plain.claim(3, 30).granted(120, 100);
        assertThat(plain.kinds()).isEmpty();
    }

    @Test
    void aGrantWithinAnothersRenewalOverlaps() {
        plain.claim(1, 10).granted(0, 100).renewed(90, 100);
        plain.claim(2, 20).granted(120, 100);
        assertThat(plain.kinds()).containsExactlyInAnyOrder(OVERLAP, FENCE_ORDER);
    }

    @Test
    void aReleaseThatTimedOutMayHaveBeenAppliedButARenewalPromisesNothing() {
        plain.claim(1, 10).granted(0, 100).call(Op.RELEASE, 10, 500, UNKNOWN, call -> call);
        plain.claim(2, 20).granted(20, 100).call(Op.KEEP_ALIVE, 100, UNKNOWN);
        plain.claim(3, 30).granted(125, 100);
        assertThat(plain.kinds()).isEmpty();
    }

    @Test
    void aGrantWhoseReplyCameAfterItsExpiryOverlapsNothing() {
        plain.claim(1, 10).call(Op.ACQUIRE, 0, 150, OK, call -> call.validFor(100));
        plain.claim(2, 20).granted(110, 100);
        assertThat(plain.kinds()).isEmpty();
    }

    @Test
    void onlyAnEvictionAtOnceExcusesAnOverlap() {
        for (Op eviction : new Op[] {Op.EVICT, Op.EVICT_NOW}) {
            Story story = new Story("plain/0");
            story.claim(1, 10).granted(0, 100);
            story.claim(1, 10).call(eviction, 10, UNKNOWN);
            story.claim(2, 20).granted(20, 100);
            assertThat(story.kinds().contains(OVERLAP)).isEqualTo(eviction == Op.EVICT);
        }
    }

    @Test
    void readersShareButNotWithAWriter() {
        Story story = new Story("read_write/0");
        story.claim(1, 10).shared().granted(0, 100);
        story.claim(2, 20).shared().granted(5, 100);
        assertThat(story.kinds()).isEmpty();
        story.claim(3, 30).granted(102, 100);
        assertThat(story.kinds()).contains(OVERLAP);
    }

    @Test
    void aSemaphoreAdmitsItsPermitsAndNoMore() {
        Story story = new Story("semaphore/0");
        for (int i = 1; i <= 3; i++) {
            story.claim(i, i).granted(2L * i, 100);
        }
        assertThat(story.kinds()).isEmpty();
        story.claim(4, 4).granted(50, 100);
        assertThat(story.kinds()).containsExactly(OVERLAP);
    }

    @Test
    void aCachingClientReusesItsFenceButItsThreadsExcludeEachOther() {
        plain.claim(1, 10).cached().granted(0, 100).call(Op.CLOSE, 10, OK);
        plain.claim(1, 10).cached().granted(20, 100).call(Op.CLOSE, 30, OK);
        assertThat(plain.kinds()).isEmpty();
        plain.claim(1, 10).cached().granted(25, 100);
        assertThat(plain.kinds()).containsExactly(OVERLAP);
    }

    @Test
    void aCacheHitAfterSomebodyElsesHoldIsStale() {
        plain.claim(1, 10).cached().granted(0, 100).call(Op.CLOSE, 10, OK);
        plain.claim(2, 20).granted(20, 100).released(30);
        plain.claim(1, 10).cached().granted(40, 100);
        assertThat(plain.kinds()).containsExactly(FENCE_ORDER);
    }

    @Test
    void fencesRiseEvenWhenNumbersStartAgain() {
        Story story = new Story("recycled/0");
        story.claim(1, 20).granted(0, 100).released(10);
        story.claim(1, 30).granted(20, 100).released(30);
        assertThat(story.kinds()).isEmpty();
        story.claim(1, 25).granted(40, 100).released(41);
        assertThat(story.kinds()).containsExactly(FENCE_ORDER);
    }

    @Test
    void aFenceIsGivenOnceAndFitsADouble() {
        plain.claim(1, 10).granted(0, 100).released(10);
        plain.claim(2, 10).granted(20, 100).released(30);
        plain.claim(3, 1L << 53).granted(40, 100);
        assertThat(plain.violations())
                .extracting(Violation::summary)
                .contains("Two grants have one fence", "A fence is out of range");
    }

    @Test
    void jumpingTheLineIsWrongUnlessThePolicyIsSlim() {
        for (String lock : new String[] {"plain/0", "slim/0"}) {
            Story story = new Story(lock);
            story.claim(1, 20).call(Op.ENQUEUE, 0, OK).granted(30, 100);
            story.claim(2, 10).granted(10, 100).released(20);
            assertThat(story.kinds().contains(LINE_ORDER)).isEqualTo(lock.equals("plain/0"));
        }
    }

    @Test
    void numbersFollowArrival() {
        plain.claim(5, 0).call(Op.ENQUEUE, 0, OK);
        plain.claim(4, 0).call(Op.ENQUEUE, 10, OK);
        assertThat(plain.kinds()).containsExactly(LINE_ORDER);
    }

    @Test
    void theReportOfOneFaultInALongHistoryGivesTheSeedAndOnlyItsCalls() {
        for (int i = 1; i <= 100_000; i++) {
            plain.claim(i, i).granted(10L * i, 100).released(10L * i + (i == 70_000 ? 13 : 5));
        }
        assertThat(plain.violations())
                .hasSize(2)
                .allMatch(found -> found.calls().size() <= 4);
        assertThat(new Report(42, plain.history, plain.violations(), Path.of("out")).toString())
                .contains(
                        "FAILED with seed 42", "700.0000..700.0010 caller-70000 ACQUIRE plain/0 -> OK", "caller-70001")
                .doesNotContain("caller-70002", "caller-69999");
    }
}
