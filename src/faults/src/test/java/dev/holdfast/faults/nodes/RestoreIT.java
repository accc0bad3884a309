package dev.holdfast.faults.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.faults.measure.Restore;
import org.junit.jupiter.api.Test;

class RestoreIT extends OnSharedCluster {
    @Test
    void fencesStillRiseAfterARestoreFromAnOlderDump() {
        Restore restore = Restore.run(cluster().site(), both());
        assertThat(restore.lowestAfter()).isGreaterThan(restore.highestBefore());
        both().forEach(node ->
                node.post("keep-alive", "token", restore.forgottenToken()).expect(410, "ended"));
    }
}
