package dev.holdfast.bench.systems;

import dev.holdfast.workloads.Driver;
import dev.holdfast.workloads.Workload;

/** One way of using a service, with a row of its own in the results. */
public record Contender(String label, boolean plainRest, Driver driver) {
    public boolean enters(Workload workload) {
        return plainRest == workload.plainRest();
    }
}
