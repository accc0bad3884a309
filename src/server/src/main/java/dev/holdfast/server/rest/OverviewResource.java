package dev.holdfast.server.rest;

import dev.holdfast.server.store.Overview;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** The calls for consoles and dashboards. */
@Path("/")
@ApplicationScoped
public class OverviewResource {
    @GET
    @Path("contention")
    public CompletionStage<Response> contention() {
        ApiRequest request = ApiRequest.current("prefix", "limit");
        List<String> prefixes = request.caller().readableWithin(request.query().text("prefix"));
        int limit = request.query().pageLimit();
        return request.replyWhen(
                request.engine().overview(overview -> overview.hottest(prefixes, limit)),
                locks -> Reply.ok(out -> out.put("locks", locks)));
    }

    @GET
    @Path("time")
    public CompletionStage<Response> time() {
        ApiRequest request = ApiRequest.current();
        return request.replyWhen(request.engine().overview(Overview::now), now -> Reply.ok(out -> out.put("now", now)));
    }
}
