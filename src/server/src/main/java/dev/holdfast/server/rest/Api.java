package dev.holdfast.server.rest;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;
import java.util.Map;
import java.util.Set;

/** The REST API. {@link ApiFilter} stands before all of it. */
@ApplicationPath("v1")
public class Api extends Application {
    @Override
    public Set<Class<?>> getClasses() {
        return Set.of(
                SequencerResource.class,
                LockResource.class,
                LeaseResource.class,
                NodeResource.class,
                OverviewResource.class,
                OpenApiResource.class,
                ProblemMapper.class);
    }

    /** Jersey's extras, none of which the API uses, and each of which costs time at start-up or in every call. */
    @Override
    public Map<String, Object> getProperties() {
        return Map.of(
                "jersey.config.server.disableAutoDiscovery", true,
                "jersey.config.server.wadl.disableWadl", true,
                "jersey.config.beanValidation.disable.server", true,
                "jersey.config.server.disableJsonBinding", true,
                "jersey.config.server.disableJsonProcessing", true);
    }
}
