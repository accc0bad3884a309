package example;

import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import java.time.Duration;

public final class Report {
    public static void main(String[] arguments) throws InterruptedException {
        try (LockClient client = LockClient.builder()
                        .url(System.getenv("HOLDFAST_URL"))
                        .auth(() -> System.getenv("HOLDFAST_AUTH"))
                        .leaseTime(Duration.ofSeconds(15))
                        .build();
                Hold hold = client.acquire("files/report.txt")) {
            System.out.println(hold.fence());
        }
    }
}
