package dev.holdfast.examples;

import dev.holdfast.client.Hold;
import dev.holdfast.client.LockClient;
import dev.holdfast.client.RestApi;
import dev.holdfast.client.Validation;
import dev.holdfast.protocol.SequencerInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;

/** A store of one file that only the holder of its lock may write. Run it with a directory and the bearer's client id. */
public final class FileStore {
    /** A write from someone who does not hold the lock. */
    public static final class Refused extends Exception {
        private static final long serialVersionUID = 1L;

        Refused(String why) {
            super(why);
        }
    }

    private final RestApi holdfast;
    private final String lock;
    private final Path file;
    private final Path fenceFile;

    public FileStore(RestApi holdfast, String lock, Path file) {
        this.holdfast = holdfast;
        this.lock = lock;
        this.file = file;
        this.fenceFile = Path.of(file + ".fence");
    }

    /** Writes for a client that the store has authenticated in its own way. */
    public void write(String text, String clientId, String token) throws Refused, IOException {
        Validation validation = holdfast.validate(token, lock, clientId).value();
        if (!validation.valid()) {
            throw new Refused("its token is " + validation.code());
        }
        // The hold may end, and the next holder write, right here. Only the fence catches that.
        writeFenced(text, Objects.requireNonNull(validation.fence()));
    }

    /** The second half of a write. Comparing the fence and writing are one step. */
    public synchronized void writeFenced(String text, long fence) throws Refused, IOException {
        if (Files.exists(fenceFile) && fence < Long.parseLong(Files.readString(fenceFile))) {
            throw new Refused("a later holder has written");
        }
        replace(fenceFile, Long.toString(fence));
        replace(file, text);
    }

    private static void replace(Path target, String text) throws IOException {
        Files.move(Files.writeString(Path.of(target + ".new"), text), target, StandardCopyOption.ATOMIC_MOVE);
    }

    public static void main(String[] args) throws IOException, InterruptedException, Refused {
        Path file = Path.of(args[0], "report.txt");
        String clientId = args[1];
        String lock = "files/report.txt";
        try (LockClient client = Setup.client()) {
            FileStore store = new FileStore(client.api(), lock, file);
            SequencerInfo paused = Setup.acquireAndFreeze(client, lock);
            try (Hold next = client.acquire(lock)) {
                store.write("from the next holder", clientId, next.token());
            }
            try {
                store.write("from the paused holder", clientId, paused.token());
            } catch (Refused e) {
                System.out.println("Refused the paused holder: " + e.getMessage());
            }
            System.out.println("The file says: " + Files.readString(file));
        }
    }
}
