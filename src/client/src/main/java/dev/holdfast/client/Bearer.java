package dev.holdfast.client;

import dev.holdfast.protocol.ErrorCode;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The {@code Authorization} header. Its token is asked for once, and again whenever the service refuses it. */
final class Bearer {
    private static final String SCHEME = "Bearer ";

    private final Supplier<String> source;
    private volatile @Nullable String header;

    Bearer(Supplier<String> source) {
        this.source = source;
    }

    String header() {
        String known = header;
        return known != null ? known : replace(null);
    }

    /** Of many threads that were refused with one token, only the first asks for another. */
    synchronized String replace(@Nullable String refused) {
        String known = header;
        if (known == null || known.equals(refused)) {
            known = SCHEME + fetch();
            header = known;
        }
        return known;
    }

    private String fetch() {
        String supplied;
        try {
            supplied = source.get();
        } catch (Exception | Error e) {
            // It may run on one of the client's own threads, whose death would leave callers waiting.
            throw new HoldfastException(
                    ErrorCode.UNAUTHENTICATED, "Cannot get a bearer token: " + e.getMessage(), null, e);
        }
        String token = supplied == null ? "" : supplied.replace("\uFEFF", "").strip();
        if (token.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            token = token.substring(SCHEME.length()).strip();
        }
        if (token.isEmpty()) {
            throw new HoldfastException(ErrorCode.UNAUTHENTICATED, "The bearer token is empty");
        }
        for (int i = 0; i < token.length(); i++) {
            if (token.charAt(i) <= ' ' || token.charAt(i) > '~') {
                throw new HoldfastException(
                        ErrorCode.UNAUTHENTICATED,
                        "The bearer token is not a JWT: it has a space, a line break or a character outside ASCII");
            }
        }
        return token;
    }
}
