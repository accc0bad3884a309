package dev.holdfast.bench.systems;

import dev.holdfast.launcher.Database;
import dev.holdfast.launcher.EmbeddedPostgres;
import dev.holdfast.launcher.JvmOptions;
import dev.holdfast.launcher.LaunchException;
import dev.holdfast.launcher.LocalIssuer;
import dev.holdfast.launcher.PayaraNode;
import dev.holdfast.launcher.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Holdfast as {@code holdfast serve} runs it: the WAR on Payara Micro, over a durable embedded PostgreSQL. */
public final class OwnHoldfast extends Holdfast {
    public static final String CLIENT = "bench";

    private static final Pattern HISTOGRAM_TOTAL = Pattern.compile("(?m)^Total +\\d+ +(\\d+)");

    /** What the nodes of one service share. */
    private record Site(Path directory, EmbeddedPostgres postgres, Map<String, String> settings) {
        LocalIssuer issuer() {
            return new LocalIssuer(directory.resolve("issuer"));
        }

        PayaraNode startNode(List<String> moreJvmOptions) {
            int port = Ports.free();
            return new PayaraNode(directory.resolve("node-" + port), port)
                    .environment(settings)
                    .environment(postgres.database().environment())
                    .environment(issuer().environment())
                    .jvmOptions(JvmOptions.throughput(moreJvmOptions))
                    .start();
        }
    }

    private final Site site;
    private final PayaraNode node;
    private final boolean ownsDatabase;

    private OwnHoldfast(Site site, PayaraNode node, boolean ownsDatabase) {
        super(
                node.url(),
                site.issuer().bearer(CLIENT, List.of("holdfast-admin"), Duration.ofDays(1)),
                Processes.started(node.process(), site.postgres.process()));
        this.site = site;
        this.node = node;
        this.ownsDatabase = ownsDatabase;
    }

    /** The JVM options are added to those of {@code serve}. */
    public static OwnHoldfast start(Path directory, List<String> jvmOptions, Map<String, String> settings) {
        EmbeddedPostgres postgres = new EmbeddedPostgres(directory.resolve("postgres"), Ports.free()).start();
        try {
            Site site = new Site(directory, postgres, settings);
            return new OwnHoldfast(site, site.startNode(jvmOptions), true);
        } catch (LaunchException e) {
            postgres.close();
            throw e;
        }
    }

    /** Starts another node on the same database. */
    public OwnHoldfast addNode(List<String> jvmOptions) {
        return new OwnHoldfast(site, site.startNode(jvmOptions), false);
    }

    public Database database() {
        return site.postgres.database();
    }

    public long threads() {
        long threads = Processes.procField(node.process(), "status", "Threads:");
        if (threads == 0) {
            throw new LaunchException("Counting threads needs Linux's /proc");
        }
        return threads;
    }

    /** Forces a full collection, and returns what is left. */
    public long liveHeapBytes() throws IOException {
        String pid = Long.toString(node.process().pid());
        Matcher total =
                HISTOGRAM_TOTAL.matcher(Programs.run(List.of(Programs.jdkTool("jcmd"), pid, "GC.class_histogram")));
        if (!total.find()) {
            throw new IOException("jcmd gave no histogram of the heap");
        }
        return Long.parseLong(total.group(1));
    }

    @Override
    public String description() {
        return "Holdfast " + Programs.version(PayaraNode.class) + " as `serve` runs it";
    }

    @Override
    public void close() {
        node.close();
        if (ownsDatabase) {
            site.postgres.close();
        }
    }
}
