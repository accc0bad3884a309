package dev.holdfast.server.rest;

import dev.holdfast.protocol.ProblemException;
import dev.holdfast.server.auth.Caller;
import dev.holdfast.server.auth.Role;
import dev.holdfast.server.service.Engine;
import dev.holdfast.server.service.Node;
import jakarta.ejb.EJB;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Set;

/**
 * Authenticates every request to the API, and denies by default: a path is open only if it is listed here. The WAR does
 * this itself because some servers ignore {@code @RolesAllowed} on a resource.
 */
@WebFilter(urlPatterns = "/v1/*", asyncSupported = true)
public class ApiFilter extends HttpFilter {
    private static final long serialVersionUID = 1L;
    private static final Set<String> OPEN_PATHS = Set.of("/ready", "/openapi.json");

    private static final int REPLY_BUFFER_BYTES = 4 * 1024;

    @EJB
    private transient Node node;

    @SuppressWarnings("NullAway.Init") // Set by init.
    private transient Engine engine;

    @Override
    public void init() {
        engine = node.engine();
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        long startNanos = System.nanoTime();
        // This keeps WildFly from using a pooled buffer. When a write fails, it gives that one to another connection
        // while the writing thread still uses it, which garbles a stranger's request or reply.
        response.setBufferSize(REPLY_BUFFER_BYTES);
        try {
            Query query = Query.parse(request.getQueryString());
            if (!isOpen(request)) {
                Caller caller = engine.bearers().authenticate(request.getHeader("Authorization"));
                caller.requireSomewhere(Role.READ);
                engine.requireSchema();
                ApiRequest.setCurrent(new ApiRequest(engine, caller, query, new RequestBody(request), startNanos));
            }
            chain.doFilter(request, response);
        } catch (ProblemException e) {
            Reply.problem(e).send(response);
        } finally {
            ApiRequest.setCurrent(null);
        }
    }

    /** Never with a body: a stranger could hold it back, and so keep a request thread waiting. */
    private static boolean isOpen(HttpServletRequest request) {
        return OPEN_PATHS.contains(String.valueOf(request.getPathInfo()))
                && request.getContentLengthLong() <= 0
                && request.getHeader("Transfer-Encoding") == null;
    }

    /** The web application goes before the EJBs, and calls that wait must be answered while it is still there. */
    @Override
    public void destroy() {
        engine.stop();
    }
}
