package dev.holdfast.faults.measure;

import static dev.holdfast.testkit.Patience.eventually;

import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import dev.holdfast.testkit.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.UUID;

/**
 * Grants locks after a dump, restores that dump under the running nodes, and grants them again.
 *
 * @param forgottenToken of a hold that the dump never saw
 */
public record Restore(long highestBefore, long lowestAfter, String forgottenToken) {
    private static final int ROUNDS = 10;

    public static Restore run(Site site, List<Rest> nodes) {
        String prefix = "restore/" + UUID.randomUUID();
        List<String> locks = new ArrayList<>(List.of(prefix + "/in-the-dump"));
        fences(nodes, locks);
        Dump dump = Dump.take(site.database(), site.directory());
        locks.add(prefix + "/made-later");
        long highestBefore = fences(nodes, locks).getMax();
        Reply forgotten = nodes.get(0).post("acquire", "lock", locks.get(0)).expect(200);
        dump.restore(site.database());
        return new Restore(
                Math.max(highestBefore, forgotten.fence()), fences(nodes, locks).getMin(), forgotten.token());
    }

    private static LongSummaryStatistics fences(List<Rest> nodes, List<String> locks) {
        LongSummaryStatistics fences = new LongSummaryStatistics();
        for (int round = 0; round < ROUNDS; round++) {
            Rest node = nodes.get(round % nodes.size());
            for (String lock : locks) {
                String claimId = UUID.randomUUID().toString();
                Reply hold = eventually()
                        .until(
                                () -> node.post("acquire", "lock", lock, "claimId", claimId),
                                reply -> reply.status() != 503);
                fences.accept(hold.expect(200).fence());
                node.post("release", "token", hold.token()).expect(200);
            }
        }
        return fences;
    }
}
