package dev.holdfast.server.service;

import dev.holdfast.core.Command;
import dev.holdfast.protocol.BatchKind;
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
import java.util.function.Supplier;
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
    /** Up to here, a batch costs a request thread little more than the request itself does. */
    private static final int SMALL_BATCH_BYTES = 2 * 1024;

    @EJB
    private Node node;

    private Dispatch dispatch;
    private Committer committer;
    private SideQueues sideQueues;
    private Listings listings;

    @PostConstruct
    void start() {
        dispatch = node.engine().dispatch;
        committer = node.engine().committer;
        sideQueues = node.engine().sideQueues;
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

    /**
     * Runs a batch's commands in order, each on its own merits. None waits for a lock.
     *
     * @param reader makes the commands from the body, perhaps later and on another thread
     */
    public CompletableFuture<List<CompletableFuture<Answer>>> runAll(byte[] body, Supplier<List<Command>> reader) {
        if (body.length <= SMALL_BATCH_BYTES) {
            return CompletableFuture.completedFuture(submit(reader.get(), true));
        }
        BatchKind kind = BatchKind.of(body);
        return sideQueues.forBatches(kind).run(body.length, onCallersThread -> {
            if (kind == BatchKind.NEW_WORK && !onCallersThread) {
                // Reading calls only to refuse them would take the processors from the committer.
                dispatch.inbox.awaitRoom(SideQueues.NEW_WORK_PATIENCE);
            }
            return submit(reader.get(), onCallersThread);
        });
    }

    private List<CompletableFuture<Answer>> submit(List<Command> commands, boolean mayStay) {
        List<Job> jobs = commands.stream()
                .map(command -> new Job(command, Job.Origin.BATCH))
                .toList();
        if (mayStay) {
            committer.submit(jobs);
        } else {
            dispatch.inbox.offer(jobs, Inbox.Haste.BY_COMMITTER);
        }
        return jobs.stream().map(job -> job.answer).toList();
    }

    public void watch(String lock, Subscriber.OfLock subscriber) {
        dispatch.watches.open(lock, subscriber);
    }

    public CompletableFuture<LockPage> list(
            Caller caller, String prefix, @Nullable Boolean locked, String after, int limit) {
        return sideQueues.queries.run(
                onCallersThread -> listings.locks(caller.readableWithin(prefix), locked, after, limit));
    }

    public CompletableFuture<HistoryPage> history(Caller caller, @Nullable String lock, long before, int limit) {
        return sideQueues.queries.run(onCallersThread -> lock == null
                ? listings.history(caller.readableWithin(""), before, limit)
                : listings.history(lock, before, limit));
    }
}
