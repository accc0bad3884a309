package dev.holdfast.client;

import dev.holdfast.protocol.JsonObject;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The service's URLs. Everything goes to one of them until it fails, and then to the next. */
final class Servers {
    private static final int MAX_PORT = 65_535;

    private final List<String> urls;
    private final AtomicInteger current = new AtomicInteger();

    Servers(List<String> urls) {
        this.urls = urls.stream().distinct().toList();
    }

    /** Checks a URL, and returns it without a trailing slash or {@code /v1}. */
    static String normalize(String text) {
        if (text.contains("@")) {
            throw new IllegalArgumentException("The service's URL must not have a user name or password");
        }
        try {
            URL url = new URI(text.strip()).toURL();
            if ((url.getProtocol().equals("http") || url.getProtocol().equals("https"))
                    && !url.getHost().isEmpty()
                    && url.getPort() <= MAX_PORT
                    && url.getQuery() == null
                    && url.getRef() == null) {
                String path = url.getPath().replaceFirst("(/v1)?/*$", "");
                return url.getProtocol() + "://" + url.getAuthority() + path;
            }
        } catch (URISyntaxException | MalformedURLException | IllegalArgumentException e) {
            throw new IllegalArgumentException(notAUrl(text), e);
        }
        throw new IllegalArgumentException(notAUrl(text));
    }

    private static String notAUrl(String text) {
        return "The URL " + JsonObject.quote(text) + " is not of the form http(s)://HOST[:PORT][/context]";
    }

    int count() {
        return urls.size();
    }

    String current() {
        return urls.get(current.get());
    }

    /** Moves on, unless another thread already has. */
    void failed(String url) {
        int index = urls.indexOf(url);
        current.compareAndSet(index, (index + 1) % urls.size());
    }
}
