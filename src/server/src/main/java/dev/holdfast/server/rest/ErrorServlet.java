package dev.holdfast.server.rest;

import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.regex.Pattern;

/** Stands in for the server's HTML error pages. */
@WebServlet(urlPatterns = "/error", asyncSupported = true)
public class ErrorServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        int status = request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE) instanceof Integer given ? given : 404;
        // JAX-RS answers for its own paths. If the server does, the API is being started or stopped, which calls for a
        // retry.
        boolean apiIsAway = status == 404
                && request.getAttribute(RequestDispatcher.ERROR_REQUEST_URI) instanceof String uri
                && uri.matches(Pattern.quote(request.getContextPath()) + "/v1(/[\\w-]+){1,3}");
        ProblemMapper.ofStatus(apiIsAway ? 503 : status).send(response);
    }
}
