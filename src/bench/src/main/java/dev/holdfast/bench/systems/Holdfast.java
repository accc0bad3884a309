package dev.holdfast.bench.systems;

import dev.holdfast.client.LockClient;
import dev.holdfast.client.LockClientBuilder;
import dev.holdfast.workloads.ClientDriver;
import dev.holdfast.workloads.Driver;
import dev.holdfast.workloads.Endpoint;
import dev.holdfast.workloads.HttpConnection;
import dev.holdfast.workloads.RestDriver;
import java.io.IOException;
import java.util.List;

/** A Holdfast server that is running, whoever started it. */
public class Holdfast implements Service {
    public static final String DEFAULT_CLIENT = "Holdfast, default client";
    public static final String CACHING_OFF = "Holdfast, caching off";
    public static final String PLAIN_REST = "Holdfast";

    private final String url;
    private final String bearer;
    private final Processes processes;

    public Holdfast(String url, String bearer, Processes processes) {
        this.url = url;
        this.bearer = bearer;
        this.processes = processes;
    }

    public String url() {
        return url;
    }

    public String bearer() {
        return bearer;
    }

    public Endpoint endpoint() {
        return Endpoint.holdfast(url, bearer, null);
    }

    public HttpConnection connect() throws IOException {
        return endpoint().connect();
    }

    public LockClientBuilder client() {
        return LockClient.builder().url(url).auth(() -> bearer);
    }

    public Driver clientDriver(boolean caching) {
        return new ClientDriver(index -> client(), caching);
    }

    public Driver restDriver() {
        return new RestDriver(List.of(endpoint()));
    }

    @Override
    public String description() {
        return "Holdfast, already running";
    }

    @Override
    public List<Contender> contenders() {
        return List.of(
                new Contender(CACHING_OFF, false, clientDriver(false)),
                new Contender(DEFAULT_CLIENT, false, clientDriver(true)),
                new Contender(PLAIN_REST, true, restDriver()));
    }

    @Override
    public Processes processes() {
        return processes;
    }

    @Override
    public boolean runsOnJvm() {
        return true;
    }

    @Override
    public void close() {}
}
