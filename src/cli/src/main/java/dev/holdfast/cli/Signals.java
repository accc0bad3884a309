package dev.holdfast.cli;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;

/** The signals that ask a process to stop. A shutdown hook cannot tell them apart, or decline to exit. */
final class Signals {
    enum Signal {
        HUP(1),
        INT(2),
        TERM(15);

        private final int number;

        Signal(int number) {
            this.number = number;
        }

        int exitCode() {
            return Exit.SIGNALLED + number;
        }
    }

    private Signals() {}

    /**
     * Calls the handler on a thread of its own. A signal that was ignored at the start, as by nohup, stays so. This
     * uses reflection because javac's warning about {@code sun.misc.Signal} cannot be turned off.
     */
    static void onStop(Consumer<Signal> handler) {
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Method handle = signalType.getMethod("handle", signalType, handlerType);
            for (Signal signal : Signal.values()) {
                Object adapter = Proxy.newProxyInstance(
                        Signals.class.getClassLoader(), new Class<?>[] {handlerType}, (proxy, method, arguments) -> {
                            handler.accept(signal);
                            return signal;
                        });
                handle.invoke(null, signalType.getConstructor(String.class).newInstance(signal.name()), adapter);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This Java cannot handle signals", e);
        }
    }
}
