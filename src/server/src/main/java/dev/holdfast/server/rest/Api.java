package dev.holdfast.server.rest;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;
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
}
