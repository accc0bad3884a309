package dev.holdfast.server.service;

import dev.holdfast.server.config.Environment;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import jakarta.ejb.ConcurrencyManagement;
import jakarta.ejb.ConcurrencyManagementType;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;

/** Ties the {@link Engine}'s life to the deployment's. A setting that is missing or unusable fails the deployment. */
@Singleton
@Startup
@ConcurrencyManagement(ConcurrencyManagementType.BEAN)
@TransactionManagement(TransactionManagementType.BEAN)
public class Node {
    private Engine engine;
    private Thread onSignal;

    @PostConstruct
    void start() {
        engine = new Engine(new Environment());
        // On SIGTERM, Payara closes its connections before it undeploys, which is too late to answer waiting calls.
        onSignal = new Thread(engine::stop, "holdfast-stop");
        Runtime.getRuntime().addShutdownHook(onSignal);
    }

    @PreDestroy
    void stop() {
        try {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        } catch (IllegalStateException shuttingDown) {
            // The hook has begun, and stopping twice is harmless.
        }
        engine.close();
    }

    public Engine engine() {
        return engine;
    }
}
