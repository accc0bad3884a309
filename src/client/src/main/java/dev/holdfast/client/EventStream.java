package dev.holdfast.client;

import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.ProblemException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** An open stream of server-sent events. */
final class EventStream {
    private final InputStream in;
    private final BooleanSupplier serverInUse;
    private final Function<IOException, HoldfastException> failure;

    /** @param serverInUse false once calls have failed over: a server without its database may still send heartbeats */
    EventStream(InputStream in, BooleanSupplier serverInUse, Function<IOException, HoldfastException> failure) {
        this.in = in;
        this.serverInUse = serverInUse;
        this.failure = failure;
    }

    /** Stands for a stream that the server ended in good order. */
    static HoldfastException ended() {
        return new ServiceUnavailableException("The service ended the stream", true, null);
    }

    /**
     * Reads until the server ends the stream or it is no longer wanted, and closes it. Only the reading thread can close
     * a connection of the JDK's without blocking, so it asks at each line; heartbeats see to it that there are some.
     *
     * @param ready called when the present state has been sent
     */
    void read(BooleanSupplier wanted, BiConsumer<String, JsonObject> events, Runnable ready) {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8))) {
            String name = "";
            String data = "";
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (!wanted.getAsBoolean() || !serverInUse.getAsBoolean()) {
                    return;
                } else if (line.startsWith("event:")) {
                    name = line.substring("event:".length()).strip();
                } else if (line.startsWith("data:")) {
                    data += line.substring("data:".length());
                } else if (line.startsWith(":") && line.substring(1).strip().equals("ready")) {
                    ready.run();
                } else if (line.isEmpty()) {
                    if (!data.isBlank()) {
                        events.accept(name, JsonObject.parse(data));
                    }
                    name = "";
                    data = "";
                }
            }
        } catch (IOException e) {
            throw failure.apply(e);
        } catch (ProblemException e) {
            throw Response.unreadable(e);
        }
    }
}
