package dev.holdfast.server.rest;

import dev.holdfast.server.auth.Role;
import dev.holdfast.server.service.Node;
import jakarta.ejb.EJB;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.Set;

/** The calls that concern the service rather than a lock. */
@Path("/")
@ApplicationScoped
public class NodeResource {
    @EJB
    private Node node;

    @GET
    @Path("ready")
    public Response ready() {
        node.engine().requireReady();
        return Reply.ok(out -> out.put("ready", true)).toResponse();
    }

    @GET
    @Path("metrics")
    public Response metrics() {
        return Response.ok(ApiRequest.current().engine().metrics(), "text/plain; version=0.0.4; charset=utf-8")
                .build();
    }

    @POST
    @Path("rotate-key")
    public Response rotateKey() {
        ApiRequest request = ApiRequest.current();
        request.caller().requireEverywhere(Role.ADMIN);
        request.body().allowOnly(Set.of());
        String kid = String.valueOf(request.engine().tokens().rotate());
        return Reply.ok(out -> out.put("kid", kid)).toResponse();
    }
}
