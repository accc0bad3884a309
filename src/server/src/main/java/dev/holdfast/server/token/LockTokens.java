package dev.holdfast.server.token;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.holdfast.core.Ticket;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.JsonValue;
import dev.holdfast.server.store.KeyStore;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/**
 * Signs and checks lock tokens: HS256 JWTs. A token's header must equal, byte for byte, one that we write, and nothing
 * in it is parsed before its signature is checked, so a caller has no say in the algorithm.
 */
public final class LockTokens {
    private static final Base64.Encoder ENCODER = Base64.getUrlEncoder().withoutPadding();
    private static final Pattern OUR_HEADER =
            Pattern.compile("\\{\"alg\":\"HS256\",\"typ\":\"lock\\+jwt\",\"kid\":\"[0-9]{1,9}\"}");

    /** A key, as a {@link Mac} that has taken in the header and is copied for each use. */
    private record Signer(int kid, String header, Mac primed) {
        byte[] signature(byte[] payload) {
            try {
                return ENCODER.encode(((Mac) primed.clone()).doFinal(payload));
            } catch (CloneNotSupportedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private record Signers(Signer newest, Map<String, Signer> byHeader) {}

    private final KeyStore store;
    private volatile @Nullable Signers signers;

    public LockTokens(KeyStore store) {
        this.store = store;
    }

    /** Reads the keys again, to learn of those that were added or retired. */
    public void refresh() {
        load();
    }

    /** Starts signing with a new key, and returns its id. Tokens signed with the old ones stay good. */
    public int rotate() {
        store.add();
        return load().newest.kid;
    }

    public String sign(Ticket ticket) {
        JsonValue claims = out -> out.put("sub", ticket.clientId())
                .put("lock", ticket.lock())
                .put("seq", ticket.number())
                .put("jti", Long.toHexString(ticket.id()) + '-' + ticket.code())
                .put("fence", ticket.fence() == 0 ? null : ticket.fence())
                .put("exp", (ticket.expiresAt() + 999_999) / 1_000_000)
                .put("expMs", ticket.expiresAt() / 1000);
        Signer signer = signers().newest;
        byte[] payload = ENCODER.encode(claims.toJson());
        return signer.header
                + new String(payload, ISO_8859_1)
                + '.'
                + new String(signer.signature(payload), ISO_8859_1);
    }

    /** Empty unless this service signed it. */
    public Optional<Ticket> verify(String token) {
        int payloadStart = token.indexOf('.') + 1;
        int payloadEnd = token.lastIndexOf('.');
        Signer signer = payloadEnd > payloadStart ? signerOf(token.substring(0, payloadStart)) : null;
        if (signer == null) {
            return Optional.empty();
        }
        byte[] payload = token.substring(payloadStart, payloadEnd).getBytes(ISO_8859_1);
        byte[] signature = token.substring(payloadEnd + 1).getBytes(ISO_8859_1);
        if (!MessageDigest.isEqual(signer.signature(payload), signature)) {
            return Optional.empty();
        }
        JsonObject claims = JsonObject.parse(Base64.getUrlDecoder().decode(payload));
        String code = claims.string("jti");
        int dash = code.indexOf('-');
        return Optional.of(new Ticket(
                claims.string("lock"),
                claims.string("sub"),
                claims.number("seq"),
                Long.parseLong(code, 0, dash, 16),
                Long.parseLong(code, dash + 1, code.length(), 10),
                claims.number("fence", 0),
                claims.number("expMs") * 1000));
    }

    private @Nullable Signer signerOf(String header) {
        Signer known = signers().byHeader.get(header);
        // Another node may have made the key a moment ago.
        return known == null && looksLikeOurs(header) ? load().byHeader.get(header) : known;
    }

    private static boolean looksLikeOurs(String header) {
        try {
            byte[] json = Base64.getUrlDecoder().decode(header.substring(0, header.length() - 1));
            return OUR_HEADER.matcher(new String(json, ISO_8859_1)).matches();
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private Signers signers() {
        Signers known = signers;
        return known == null ? load() : known;
    }

    private Signers load() {
        Map<String, Signer> byHeader = new HashMap<>();
        Signer newest = null;
        for (KeyStore.Key key : store.read()) {
            newest = signer(key);
            byHeader.put(newest.header, newest);
        }
        Signers loaded = new Signers(Objects.requireNonNull(newest), byHeader);
        signers = loaded;
        return loaded;
    }

    private static Signer signer(KeyStore.Key key) {
        JsonValue fields = out -> out.put("alg", "HS256").put("typ", "lock+jwt").put("kid", String.valueOf(key.kid()));
        String header = ENCODER.encodeToString(fields.toJson()) + '.';
        try {
            Mac mac = Mac.getInstance(key.secret().getAlgorithm());
            mac.init(key.secret());
            mac.update(header.getBytes(ISO_8859_1));
            return new Signer(key.kid(), header, mac);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
