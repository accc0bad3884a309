package dev.holdfast.server.auth;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.Limits;
import dev.holdfast.protocol.ProblemException;
import dev.holdfast.server.config.Environment;
import io.smallrye.jwt.auth.principal.DefaultJWTCallerPrincipal;
import io.smallrye.jwt.auth.principal.DefaultJWTTokenParser;
import io.smallrye.jwt.auth.principal.JWTAuthContextInfo;
import io.smallrye.jwt.auth.principal.ParseException;
import java.nio.charset.StandardCharsets;
import java.security.PrivateKey;
import java.time.Duration;
import java.util.Set;
import org.eclipse.microprofile.jwt.JsonWebToken;
import org.jose4j.jwa.AlgorithmConstraints;
import org.jose4j.jwe.JsonWebEncryption;
import org.jose4j.jwe.KeyManagementAlgorithmIdentifiers;
import org.jose4j.jwt.consumer.ErrorCodes;
import org.jose4j.jwt.consumer.InvalidJwtException;
import org.jose4j.lang.JoseException;
import org.jspecify.annotations.Nullable;

/** Verifies bearer tokens with SmallRye JWT, each distinct one once: checking a signature costs more than a lock. */
public final class Bearers {
    private static final String SCHEME = "Bearer ";

    private final JWTAuthContextInfo settings;
    private final DefaultJWTTokenParser parser = new DefaultJWTTokenParser();
    /** Entries age out, so that a key that the issuer has withdrawn stops working. */
    private final Cache<String, Caller> verified = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofMinutes(1))
            .executor(Runnable::run)
            .build();

    public Bearers(Environment environment) {
        settings = JwtSettings.read(environment);
    }

    /** The caller that an {@code Authorization} header proves. */
    public Caller authenticate(@Nullable String header) {
        if (header == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            throw unauthenticated("This call needs the header Authorization: Bearer <JWT>");
        }
        Caller caller = verified.getIfPresent(header);
        if (caller == null) {
            caller = callerOf(verify(header.substring(SCHEME.length()).strip()));
            verified.put(header, caller);
        }
        if (caller.hasExpired()) {
            throw unauthenticated("The bearer token has expired");
        }
        return caller;
    }

    private JsonWebToken verify(String token) {
        try {
            return new DefaultJWTCallerPrincipal(parser.parse(token, settings).getJwtClaims());
        } catch (ParseException | RuntimeException e) {
            // The library's own message may quote the token.
            throw unauthenticated("The bearer token " + fault(e.getCause()));
        }
    }

    private String fault(@Nullable Throwable cause) {
        if (cause instanceof InvalidJwtException invalid) {
            if (invalid.hasExpired()) {
                return "has expired";
            } else if (invalid.hasErrorCode(ErrorCodes.NOT_YET_VALID)) {
                return "is not valid yet";
            } else if (invalid.hasErrorCode(ErrorCodes.ISSUER_INVALID)
                    || invalid.hasErrorCode(ErrorCodes.ISSUER_MISSING)) {
                return "is from another issuer";
            } else if (invalid.hasErrorCode(ErrorCodes.AUDIENCE_INVALID)
                    || invalid.hasErrorCode(ErrorCodes.AUDIENCE_MISSING)) {
                return "is for another audience";
            }
        }
        return "must be a JWT with sub, iat and exp, signed with the trusted issuer's key"
                + (settings.getPrivateDecryptionKey() == null ? "" : ", and encrypted to this service's key");
    }

    private Caller callerOf(JsonWebToken token) {
        long expiry = token.getExpirationTime();
        if (settings.getTokenAge() != null) {
            expiry = Math.min(expiry, token.getIssuedAtTime() + settings.getTokenAge());
        }
        try {
            Limits.name("sub", token.getSubject());
            Limits.name("upn", token.getName());
            Set<String> groups = token.getGroups();
            groups.forEach(group -> Limits.text("A group", group, Limits.NOTE_BYTES));
            return new Caller(
                    token.getSubject(),
                    token.getName(),
                    Caller.rightsOf(groups),
                    (Math.min(expiry, Long.MAX_VALUE / 2000) + settings.getClockSkew()) * 1000);
        } catch (ProblemException e) {
            throw unauthenticated("The bearer token is unusable: " + e.detail());
        } catch (RuntimeException e) {
            throw unauthenticated("The bearer token's sub, upn or groups is of the wrong type");
        }
    }

    /** Opens an {@code application/jose} body. */
    public byte[] decrypt(byte[] body) {
        PrivateKey key = settings.getPrivateDecryptionKey();
        if (key == null) {
            throw ProblemException.invalid("This service has no MP_JWT_DECRYPT_KEY_LOCATION to decrypt the body with");
        }
        try {
            JsonWebEncryption jwe = new JsonWebEncryption();
            jwe.setAlgorithmConstraints(new AlgorithmConstraints(
                    AlgorithmConstraints.ConstraintType.PERMIT,
                    KeyManagementAlgorithmIdentifiers.RSA_OAEP,
                    KeyManagementAlgorithmIdentifiers.RSA_OAEP_256));
            jwe.setKey(key);
            jwe.setCompactSerialization(new String(body, StandardCharsets.UTF_8).strip());
            return jwe.getPlaintextBytes();
        } catch (JoseException | RuntimeException e) {
            throw ProblemException.invalid("The body does not decrypt: it must be a JWE for this service's key");
        }
    }

    private static ProblemException unauthenticated(String detail) {
        return new ProblemException(ErrorCode.UNAUTHENTICATED, detail);
    }
}
