package dev.holdfast.server.rest;

import dev.holdfast.protocol.LeaseInfo;
import dev.holdfast.protocol.Limits;
import dev.holdfast.server.auth.Role;
import dev.holdfast.server.service.LeaseService;
import dev.holdfast.server.store.LeaseStore;
import dev.holdfast.server.store.Reading;
import dev.holdfast.server.store.Timestamps;
import jakarta.ejb.EJB;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.sse.Sse;
import jakarta.ws.rs.sse.SseEventSink;
import java.util.Set;
import java.util.concurrent.CompletionStage;

/** Shared leases and their events. */
@Path("leases")
@ApplicationScoped
public class LeaseResource {
    @EJB
    private LeaseService leases;

    @POST
    public CompletionStage<Response> create() {
        ApiRequest request = request();
        long ttlMs = request.body().allowOnly(Set.of("ttlMs")).number("ttlMs", Limits.DEFAULT_TTL_MS);
        Limits.ttl(ttlMs);
        return request.replyWhen(
                leases.create(request.caller(), ttlMs), created -> new Reply(201, info(created, request)));
    }

    @POST
    @Path("{id}/keep-alive")
    public Response keepAlive(@PathParam("id") String id) {
        ApiRequest request = request();
        request.body().allowOnly(Set.of());
        return Reply.ok(info(leases.renew(request.caller(), LeaseIds.parse(id)), request))
                .toResponse();
    }

    @DELETE
    @Path("{id}")
    public Response delete(@PathParam("id") String id) {
        leases.delete(request().caller(), LeaseIds.parse(id));
        return Reply.NO_CONTENT.toResponse();
    }

    @GET
    @Path("{id}/events")
    @Produces(MediaType.SERVER_SENT_EVENTS)
    public void events(@PathParam("id") String id, @Context SseEventSink sink, @Context Sse sse) {
        ApiRequest request = request();
        long lease = LeaseIds.parse(id);
        leases.follow(lease, new LeaseStream(request, sink, sse, LeaseIds.format(lease)));
    }

    private static ApiRequest request() {
        ApiRequest request = ApiRequest.current();
        request.caller().requireSomewhere(Role.LOCK);
        return request;
    }

    private static LeaseInfo info(LeaseStore.Renewed renewed, ApiRequest request) {
        Reading reading = renewed.reading();
        long expiresAt = renewed.lease().expiresAt();
        return new LeaseInfo(
                LeaseIds.format(renewed.lease().id()),
                Timestamps.instant(expiresAt),
                reading.validForMs(request.startNanos(), expiresAt),
                renewed.caps().stream()
                        .map(cap -> new LeaseInfo.Uncovered(
                                cap.lock(),
                                cap.number(),
                                cap.claimId(),
                                cap.evicted() ? "evicted" : "capped",
                                Timestamps.instant(cap.expiresAt()),
                                reading.validForMs(request.startNanos(), cap.expiresAt())))
                        .toList());
    }
}
