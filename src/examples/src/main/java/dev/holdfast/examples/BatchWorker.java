package dev.holdfast.examples;

import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A worker that keeps a lock for as long as nobody else wants it. When recalled it finishes its batch, lets go, and
 * joins the line again. Run it with a lock's name and a number of batches.
 */
public final class BatchWorker {
    private static final int ITEMS_PER_BATCH = 5;

    private BatchWorker() {}

    public static void main(String[] args) throws InterruptedException {
        String lock = args[0];
        int batches = Integer.parseInt(args[1]);
        try (LockClient client = Setup.client()) {
            int done = 0;
            while (done < batches) {
                try (Hold hold = client.acquire(lock)) {
                    System.out.println("took the lock");
                    AtomicBoolean wanted = new AtomicBoolean();
                    hold.onRecall(() -> wanted.set(true));
                    while (done < batches && !wanted.get() && work(done + 1, hold)) {
                        done++;
                    }
                    System.out.println(wanted.get() ? "recalled, letting go" : "letting go");
                }
            }
        }
    }

    /** A recall can wait for the end of the batch. A loss cannot: then the batch is left to be done again. */
    private static boolean work(int batch, Hold hold) throws InterruptedException {
        System.out.println("batch " + batch + " started");
        for (int item = 0; item < ITEMS_PER_BATCH; item++) {
            if (!hold.isHeld()) {
                return false;
            }
            Thread.sleep(40);
        }
        System.out.println("batch " + batch + " finished");
        return true;
    }
}
