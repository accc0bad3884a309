package dev.holdfast.server.service;

import dev.holdfast.core.Command;
import dev.holdfast.protocol.HistoryPage;
import dev.holdfast.protocol.LockPage;
import dev.holdfast.server.auth.Caller;
import dev.holdfast.server.store.Listings;
import jakarta.annotation.PostConstruct;
import jakarta.ejb.ConcurrencyManagement;
import jakarta.ejb.ConcurrencyManagementType;
import jakarta.ejb.DependsOn;
import jakarta.ejb.EJB;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Runs commands on locks. Concurrency is the bean's own, since the default would let in one call at a time, and so are
 * transactions, since many calls share each one.
 */
@Singleton
@Startup
@DependsOn("Node")
@ConcurrencyManagement(ConcurrencyManagementType.BEAN)
@TransactionManagement(TransactionManagementType.BEAN)
public class LockService {
    @EJB
    private Node node;

    private Dispatch dispatch;
    private Committer committer;
    private Listings listings;

    @PostConstruct
    void start() {
        dispatch = node.engine().dispatch;
        committer = node.engine().committer;
        listings = new Listings(node.engine().database);
    }

    /** The answer comes after the commit and, for a command that waits for a lock, after the wait. */
    public CompletableFuture<Answer> run(Caller caller, Command command) {
        Job job = new Job(command, Job.Origin.CALL);
        if (command.mayWait()) {
            OpenRequests requests = dispatch.requests;
            requests.enter(OpenRequests.Kind.WAIT, caller.clientId());
            var unused = job.answer.whenComplete(
                    (answer, failure) -> requests.leave(OpenRequests.Kind.WAIT, caller.clientId()));
        }
        committer.submit(List.of(job));
        return job.answer;
    }

    /** Runs commands in order, each on its own merits. None waits for a lock. */
    public List<CompletableFuture<Answer>> runAll(List<Command> commands) {
        List<Job> jobs = commands.stream()
                .map(command -> new Job(command, Job.Origin.BATCH))
                .toList();
        committer.submit(jobs);
        return jobs.stream().map(job -> job.answer).toList();
    }

    public void watch(String lock, Subscriber.OfLock subscriber) {
        dispatch.watches.open(lock, subscriber);
    }

    public LockPage list(Caller caller, String prefix, @Nullable Boolean locked, String after, int limit) {
        return listings.locks(caller.readableWithin(prefix), locked, after, limit);
    }

    public HistoryPage history(Caller caller, @Nullable String lock, long before, int limit) {
        return lock == null
                ? listings.history(caller.readableWithin(""), before, limit)
                : listings.history(lock, before, limit);
    }
}
