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

    @PostConstruct
    void start() {
        engine = new Engine(new Environment());
    }

    @PreDestroy
    void stop() {
        engine.close();
    }

    public Engine engine() {
        return engine;
    }
}
