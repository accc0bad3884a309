package dev.holdfast.server.service;

import dev.holdfast.core.Event;
import dev.holdfast.core.Outcome;
import dev.holdfast.core.Place;
import dev.holdfast.server.store.DatabaseClock;
import dev.holdfast.server.store.LeaseStore;
import dev.holdfast.server.store.StepWrite;

/** Passes on what a commit decided: answers, events, alarms, and the state to remember. Nothing leaves before that. */
final class Dispatch {
    final Inbox inbox = new Inbox();
    final OpenRequests requests = new OpenRequests(Runtime.getRuntime().maxMemory());
    final Memory memory = new Memory(requests::spareBytes);
    final Subscribers subscribers = new Subscribers(requests);
    final Threads threads;
    final Waits waits;
    final LeaseStreams streams;
    final Watches watches;
    final News news;
    final Metrics metrics;

    private final Alarms alarms;
    private final Announcements announcements;

    Dispatch(Threads threads, DatabaseClock clock, LeaseStore leases) {
        this.threads = threads;
        waits = new Waits(inbox, threads, clock);
        streams = new LeaseStreams(inbox, threads, clock, leases, subscribers);
        watches = new Watches(inbox, subscribers);
        news = new News(inbox, memory, waits, streams, watches);
        metrics = new Metrics(inbox::size, waits::size, subscribers::size);
        alarms = new Alarms(inbox, threads, clock);
        announcements = new Announcements(inbox, threads, memory);
    }

    void committed(Decision decision, StepWrite.Result result, String path, long startNanos) {
        int answered = 0;
        // Answers go first, so that a wait which began and ended within this commit is there to hear its event.
        for (int i = 0; i < decision.jobs().size(); i++) {
            Job job = decision.jobs().get(i);
            if (!result.refused().contains(job.command.locks().get(0))) {
                answer(job, new Answer(decision.outcomes().get(i), result.reading()));
                answered++;
            }
        }
        for (Decision.Touched lock : decision.locks()) {
            if (result.refused().contains(lock.name())) {
                continue;
            }
            if (lock.stored().hasRow()) {
                memory.put(lock.stored());
            }
            for (Event event : lock.changes().events()) {
                news.deliver(event, result.reading());
            }
            if (lock.changes().holdersChanged()) {
                watches.changed(lock.name());
            }
            alarms.set(lock.name(), lock.stored().lock().header().dueAt());
            metrics.count(lock.changes());
        }
        metrics.countCommit(path, answered, System.nanoTime() - startNanos);
    }

    private void answer(Job job, Answer answer) {
        if (answer.outcome() instanceof Outcome.Pending pending && job.origin != Job.Origin.NODE) {
            if (job.origin == Job.Origin.CALL) {
                waits.park(pending.await(), job.answer);
                return;
            }
            if (pending.places().size() > 1) {
                waits.parkGroup(pending.await());
            }
        } else if (answer.outcome() instanceof Outcome.Standing standing && job.command.mayCreate()) {
            for (Place place : standing.places()) {
                announcements.add(place, job.origin == Job.Origin.CALL);
            }
        }
        job.answer.complete(answer);
    }
}
