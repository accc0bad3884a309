package dev.holdfast.launcher;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/** Finds and checks TCP ports. */
public final class Ports {
    private static final int FIRST = 12_000;
    /** Outgoing connections take their ports from here up, and could take one while its server is restarting. */
    private static final int EPHEMERAL = 32_768;

    private static final int ATTEMPTS = 100;

    private Ports() {}

    /** A port that is free on loopback now. */
    public static int free() {
        for (int attempt = 1; ; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(FIRST, EPHEMERAL);
            try {
                requireFree(InetAddress.getLoopbackAddress(), port);
                return port;
            } catch (LaunchException taken) {
                if (attempt == ATTEMPTS) {
                    throw taken;
                }
            }
        }
    }

    public static void requireFree(InetAddress address, int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(address, port));
        } catch (IOException e) {
            throw new LaunchException(
                    "Cannot listen on port %d of %s: %s".formatted(port, address.getHostAddress(), e.getMessage()));
        }
    }
}
