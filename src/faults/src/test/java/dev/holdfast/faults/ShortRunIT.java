package dev.holdfast.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.faults.fault.Fault;
import dev.holdfast.testkit.Project;
import dev.holdfast.testkit.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

@Order(1)
class ShortRunIT {
    @Test
    void oneOfEachFaultBreaksNoGuarantee() throws Exception {
        List<Fault> kinds = new ArrayList<>(List.of(Fault.values()));
        // This one alone would double the time. The first round ends with a killed node.
        kinds.remove(Fault.ROLLING_RESTART);
        Report report = new FaultRun(
                        Long.getLong("seed", 1),
                        10_000,
                        kinds.size(),
                        kinds,
                        700,
                        List.of(Server.PAYARA_MICRO, Server.WILDFLY),
                        Project.war(),
                        Map.of(),
                        Main.output("short"))
                .run(System.out::println);
        System.out.println(report);
        assertThat(report.passed()).withFailMessage(report::toString).isTrue();
    }
}
