package dev.holdfast.server.config;

import dev.holdfast.core.Policies;
import dev.holdfast.core.Rules;
import dev.holdfast.core.Settings;
import java.util.List;

/** The settings of the lock service itself. */
public record NodeSettings(
        Rules rules, boolean shortCut, boolean migrate, long historyRows, long historyDays, long idleSeconds) {

    public static NodeSettings read(Environment environment) {
        Policies policies;
        try {
            policies = new Policies(
                    environment.text("HOLDFAST_PLUGINS").map(Plugins::load).orElse(List.of()));
        } catch (IllegalArgumentException e) {
            throw new StartupException("HOLDFAST_PLUGINS: " + e.getMessage());
        }
        String typed = environment.text("HOLDFAST_DEFAULT_POLICY").orElse(Policies.FIFO);
        String policy = policies.canonicalName(typed)
                .orElseThrow(() -> new StartupException("HOLDFAST_DEFAULT_POLICY is \"" + typed
                        + "\", but the known policies are " + policies.knownNames()));
        return new NodeSettings(
                new Rules(policies, Settings.of(policy), environment.flag("HOLDFAST_AUTO_CREATE", true), Ids::next),
                environment.flag("HOLDFAST_SHORTCUT", true),
                environment.flag("HOLDFAST_MIGRATE", true),
                environment.number("HOLDFAST_HISTORY_ROWS", 1_000_000, 0, 1_000_000_000_000L),
                environment.number("HOLDFAST_HISTORY_DAYS", 30, 1, 36_500),
                environment.number("HOLDFAST_IDLE_SECONDS", 3_600, 1, 31_622_400));
    }
}
