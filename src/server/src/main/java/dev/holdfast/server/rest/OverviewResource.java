package dev.holdfast.server.rest;

import dev.holdfast.server.store.Overview;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.List;

/** The calls for consoles and dashboards. */
@Path("/")
@ApplicationScoped
public class OverviewResource {
    @GET
    @Path("contention")
    public Response contention() {
        ApiRequest request = ApiRequest.current("prefix", "limit");
        Query query = request.query();
        List<Overview.HotLock> locks = request.engine()
                .overview()
                .hottest(request.caller().readableWithin(query.text("prefix")), query.pageLimit());
        return Reply.ok(out -> out.put("locks", locks)).toResponse();
    }

    @GET
    @Path("time")
    public Response time() {
        Instant now = ApiRequest.current().engine().overview().now();
        return Reply.ok(out -> out.put("now", now)).toResponse();
    }
}
