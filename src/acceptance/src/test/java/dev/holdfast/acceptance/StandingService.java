package dev.holdfast.acceptance;

import dev.holdfast.testkit.Project;
import dev.holdfast.testkit.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;

/** Keeps the suite's node running until it is stopped, for test runs with {@code -Dattach=FILE}. */
public final class StandingService {
    private StandingService() {}

    /** The one argument is the file to write once the node is ready. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path file = Path.of(arguments[0]).toAbsolutePath();
        Files.deleteIfExists(file);
        file.toFile().deleteOnExit();
        Site site = Site.start();
        Runtime.getRuntime().addShutdownHook(new Thread(site::close));
        Service service = Service.start(site, Project.war());
        service.save(file);
        System.out.println("Serving " + service.url() + "; run tests with -Dattach=" + file);
        new CountDownLatch(1).await();
    }
}
