package dev.holdfast.faults.check;

import static dev.holdfast.faults.check.Violation.Kind.LINE_ORDER;

import dev.holdfast.faults.history.Call;
import dev.holdfast.faults.history.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** G4: numbers are given in order of arrival, and grants follow the numbers. */
final class LineOrder {
    private record Place(Call asked, Call numbered) {}

    private LineOrder() {}

    static void check(LockHistory lock, Consumer<Violation> report) {
        if (lock.family().keepsOrder()) {
            checkGrants(lock.tenures(), report);
            checkNumbers(lock, report);
        }
    }

    private static void checkGrants(List<Tenure> tenures, Consumer<Violation> report) {
        for (int i = 1; i < tenures.size(); i++) {
            Call earlier = tenures.get(i - 1).granted();
            Call later = tenures.get(i).granted();
            if (earlier.fence() < later.fence() && earlier.sequencer() >= later.sequencer()) {
                report.accept(new Violation(LINE_ORDER, "Grants do not follow sequencer numbers", earlier, later));
            }
        }
    }

    private static void checkNumbers(LockHistory lock, Consumer<Violation> report) {
        List<Place> places = new ArrayList<>();
        for (List<Call> claim : lock.claims()) {
            claim.stream()
                    .filter(call -> !call.cached() && (call.isGrant() || (call.op() == Op.ENQUEUE && call.ok())))
                    .findFirst()
                    .ifPresent(numbered -> places.add(new Place(claim.get(0), numbered)));
        }
        places.sort(Comparator.comparingLong((Place place) -> place.numbered().sequencer())
                .reversed());
        Call firstKnown = null;
        for (Place place : places) {
            if (firstKnown != null && firstKnown.end() < place.asked().start()) {
                report.accept(new Violation(
                        LINE_ORDER, "A later claim got a place further ahead", firstKnown, place.numbered()));
            }
            if (firstKnown == null || place.numbered().end() < firstKnown.end()) {
                firstKnown = place.numbered();
            }
        }
    }
}
