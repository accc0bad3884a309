package dev.holdfast.faults.check;

import static dev.holdfast.faults.check.Violation.Kind.COUNTER;
import static dev.holdfast.faults.check.Violation.Kind.DEADLOCK;
import static dev.holdfast.faults.check.Violation.Kind.LOST_GRANT;
import static dev.holdfast.faults.check.Violation.Kind.REVIVED;
import static dev.holdfast.faults.check.Violation.Kind.STARVED;
import static dev.holdfast.faults.check.Violation.Kind.TIME_RULE;
import static dev.holdfast.faults.check.Violation.Kind.UNEXPECTED;
import static dev.holdfast.faults.check.Violation.Kind.WATCH;
import static dev.holdfast.faults.history.Outcome.BUSY;
import static dev.holdfast.faults.history.Outcome.ENDED;
import static dev.holdfast.faults.history.Outcome.OK;
import static dev.holdfast.faults.history.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.faults.Report;
import dev.holdfast.faults.history.Call;
import dev.holdfast.faults.history.Op;
import dev.holdfast.faults.history.Outcome;
import java.nio.file.Path;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

/** Durability, endings, liveness, time rules, deadlocks, counters and watches. */
class PromisesTest {
    private final Story plain = new Story("plain/0");

    @Test
    void aHoldThatIsGoneBeforeItsTimeWasLost() {
        plain.claim(1, 10).granted(0, 100).call(Op.VALIDATE, 50, ENDED);
        assertThat(plain.kinds()).containsExactly(LOST_GRANT);
    }

    @Test
    void expiryAnEvictionOrAnEarlierReleaseExplainsARefusal() {
        plain.claim(1, 10).granted(0, 100).call(Op.KEEP_ALIVE, 90, 105, ENDED, call -> call);
        plain.claim(2, 20).granted(200, 100).call(Op.RELEASE, 210, UNKNOWN).call(Op.RELEASE, 220, ENDED);
        plain.claim(3, 30).granted(300, 100).call(Op.KEEP_ALIVE, 320, ENDED);
        plain.claim(3, 30).call(Op.EVICT, 310, UNKNOWN);
        assertThat(plain.kinds()).isEmpty();
    }

    @Test
    void aHoldIsNotValidAfterItsReleaseWasAnswered() {
        Story.Claim claim = plain.claim(1, 10).granted(0, 100).call(Op.RELEASE, 10, 20, OK, call -> call);
        claim.call(Op.VALIDATE, 15, 25, OK, call -> call);
        assertThat(plain.kinds()).isEmpty();
        claim.call(Op.ASSERTED_WRITE, 30, OK);
        assertThat(plain.kinds()).containsExactly(REVIVED);
    }

    @Test
    void aWaiterStarvesIfItsPlaceStaysTheSameWithoutAFault() {
        askFor20Seconds(plain, second -> 2);
        assertThat(plain.kinds()).containsExactly(STARVED);
        plain.fault(3_000, 8_000);
        plain.fault(10_000, 15_000);
        assertThat(plain.kinds()).isEmpty();
    }

    @Test
    void aWaiterInALineThatMovesDoesNotStarve() {
        askFor20Seconds(plain, second -> 5 - second / 5);
        assertThat(plain.kinds()).isEmpty();
    }

    private static void askFor20Seconds(Story story, IntUnaryOperator position) {
        Story.Claim waiter = story.claim(9, 0);
        for (int second = 0; second < 20; second++) {
            int place = position.applyAsInt(second);
            waiter.call(Op.ACQUIRE, 1_000L * second, 1_000L * second + 999, BUSY, call -> call.value(place));
        }
    }

    @Test
    void nobodyIsGrantedWithinTheMinimumHold() {
        Story story = new Story("min_hold/0");
        story.claim(1, 10).granted(0, 1_000).released(10);
        story.claim(2, 20).granted(300, 1_000).released(310);
        assertThat(story.kinds()).isEmpty();
        story.claim(3, 30).granted(500, 1_000);
        assertThat(story.kinds()).containsExactly(TIME_RULE);
    }

    @Test
    void theLockDelayFollowsAnExpiryButNotARelease() {
        Story story = new Story("lock_delay/0");
        story.claim(1, 10).granted(0, 100).released(10);
        story.claim(2, 20).granted(20, 100);
        story.claim(3, 30).granted(620, 100);
        assertThat(story.kinds()).isEmpty();
        story.claim(4, 40).granted(800, 100);
        assertThat(story.kinds()).containsExactly(TIME_RULE);
    }

    @Test
    void noRenewalPassesTheMaximumHold() {
        Story story = new Story("max_hold/0");
        Story.Claim claim = story.claim(1, 10).granted(0, 1_500).renewed(1_000, 1_500);
        assertThat(story.kinds()).isEmpty();
        claim.renewed(2_000, 1_500);
        assertThat(story.kinds()).containsExactly(TIME_RULE);
    }

    @Test
    void aCycleMustBeBroken() {
        plain.claim(0, 0).call(Op.CYCLE_WAIT, 0, 500, Outcome.DEADLOCK, call -> call.value(1));
        plain.claim(0, 0).call(Op.CYCLE_WAIT, 0, 6_000, BUSY, call -> call.value(1));
        plain.claim(0, 0).call(Op.CYCLE_WAIT, 0, 6_000, BUSY, call -> call.value(2));
        assertThat(plain.kinds()).isEmpty();
        plain.claim(0, 0).call(Op.CYCLE_WAIT, 10, 6_010, BUSY, call -> call.value(2));
        assertThat(plain.kinds()).containsExactly(DEADLOCK);
    }

    @Test
    void anyOtherDeadlockIsAFalseAlarm() {
        plain.claim(0, 0).call(Op.ACQUIRE, 0, Outcome.DEADLOCK);
        assertThat(plain.kinds()).containsExactly(DEADLOCK);
    }

    @Test
    void aCounterMaySkipAWriteThatTimedOutButNeverRepeatsACount() {
        plain.claim(1, 10).call(Op.FENCED_WRITE, 0, 1, OK, call -> call.value(1));
        plain.claim(2, 20).call(Op.FENCED_WRITE, 2, UNKNOWN);
        plain.claim(3, 30).call(Op.FENCED_WRITE, 4, 5, OK, call -> call.value(3));
        assertThat(plain.kinds()).isEmpty();
        plain.claim(4, 40).call(Op.FENCED_WRITE, 6, 7, OK, call -> call.value(3));
        assertThat(plain.kinds()).containsExactly(COUNTER);
    }

    @Test
    void aStaleWriterMustNotGetThrough() {
        plain.claim(2, 20).call(Op.ASSERTED_WRITE, 0, 1, OK, call -> call.value(1));
        plain.claim(1, 10).call(Op.ASSERTED_WRITE, 2, 3, OK, call -> call.value(2));
        assertThat(plain.kinds()).containsExactly(COUNTER);
    }

    @Test
    void aWatchMayRepeatItselfButNotGoBackOrShowTwoHolders() {
        Story.Claim stream = plain.claim(0, 0);
        show(stream, 1, 10);
        show(stream, 2, 10);
        show(stream, 3, 20);
        assertThat(plain.kinds()).isEmpty();
        show(stream, 4, 10);
        show(stream, 5, 30);
        show(stream, 5, 40);
        assertThat(plain.violations()).extracting(Violation::kind).containsExactly(WATCH, WATCH);
    }

    private static void show(Story.Claim stream, long body, long fence) {
        stream.call(Op.WATCHED, 0, 100, OK, call -> call.value(body).about(fence, fence));
    }

    @Test
    void anUnexpectedAnswerIsReportedWithoutItsTokenAndSurvivesThePipe() {
        plain.claim(1, 10).call(Op.RELEASE, 0, 1, Outcome.UNEXPECTED, call -> call.detail("bad\n\teyJhb.c.d"));
        assertThat(plain.kinds()).containsExactly(UNEXPECTED);
        Call call = plain.history.calls().get(0);
        assertThat(call.detail()).isEqualTo("bad <token>");
        assertThat(Call.parse(call.toLine())).isEqualTo(call);
    }

    @Test
    void aRunInWhichNothingWorkedDoesNotPass() {
        plain.claim(0, 0).call(Op.ACQUIRE, 0, UNKNOWN);
        assertThat(plain.kinds()).isEmpty();
        assertThat(new Report(1, plain.history, plain.violations(), Path.of("out")).passed())
                .isFalse();
    }
}
