package dev.holdfast.testkit;

import java.util.Locale;

/** The application servers that a {@link Node} can run. */
public enum Server {
    PAYARA_MICRO,
    WILDFLY,
    /** Only for the Maven profile {@code payara-server}. */
    PAYARA_SERVER;

    /** The one that the system property {@code holdfast.server} names; Payara Micro by default. */
    public static Server underTest() {
        String name = System.getProperty("holdfast.server", "payara-micro");
        return valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    ServerProcess launch(NodeSetup setup) {
        return switch (this) {
            case PAYARA_MICRO -> new PayaraMicroProcess(setup);
            case WILDFLY -> new WildFlyProcess(setup);
            case PAYARA_SERVER -> new PayaraServerProcess(setup);
        };
    }
}
