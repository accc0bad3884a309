package dev.holdfast.server.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Map;

/** The file that the servers' MicroProfile OpenAPI reads too, at a path that is the same on all of them. */
@Path("openapi.json")
@ApplicationScoped
public class OpenApiResource {
    private final JsonObject document = read();

    @GET
    public Response document(@Context HttpServletRequest http) {
        String root = http.getContextPath().isEmpty() ? "/" : http.getContextPath();
        JsonObject located = Json.createObjectBuilder(document)
                .add("servers", Json.createArrayBuilder(List.of(Map.of("url", root))))
                .build();
        return Response.ok(located.toString().getBytes(UTF_8), MediaType.APPLICATION_JSON_TYPE)
                .build();
    }

    private static JsonObject read() {
        try (JsonReader reader =
                Json.createReader(OpenApiResource.class.getResourceAsStream("/META-INF/openapi.json"))) {
            return reader.readObject();
        }
    }
}
