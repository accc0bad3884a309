package dev.holdfast.server.rest;

import dev.holdfast.protocol.ErrorCode;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;

/** Turns whatever a resource or JAX-RS itself throws into problem+json. */
@Provider
public class ProblemMapper implements ExceptionMapper<Throwable> {
    @Override
    public Response toResponse(Throwable failure) {
        if (failure instanceof WebApplicationException refusal) {
            Response original = refusal.getResponse();
            return Response.fromResponse(ofStatus(original.getStatus()).toResponse())
                    .header("Allow", original.getHeaderString("Allow"))
                    .build();
        }
        return Reply.problem(failure).toResponse();
    }

    /** The problem for a request that the server turned away by itself. */
    static Reply ofStatus(int status) {
        return switch (status) {
            case 404 -> Reply.problem(ErrorCode.NOT_FOUND, "There is no such call; the API is under /v1");
            case 405 -> Reply.problem(ErrorCode.METHOD_NOT_ALLOWED, "This path does not take that method");
            case 406 -> Reply.problem(ErrorCode.INVALID, "The Accept header rules out this call's reply");
            default ->
                status < 500
                        ? Reply.problem(ErrorCode.INVALID, "The request's URL or one of its headers is malformed")
                        : Reply.problem(ErrorCode.UNAVAILABLE, "The server could not carry out this call");
        };
    }
}
