package dev.holdfast.server.auth;

import dev.holdfast.server.config.Environment;
import dev.holdfast.server.config.StartupException;
import io.smallrye.jwt.algorithm.SignatureAlgorithm;
import io.smallrye.jwt.auth.principal.JWTAuthContextInfo;
import io.smallrye.jwt.util.KeyUtils;
import io.smallrye.jwt.util.ResourceUtils;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jose4j.jwk.JsonWebKey;
import org.jose4j.jwk.RsaJsonWebKey;
import org.jspecify.annotations.Nullable;

/** MicroProfile's {@code mp.jwt.*} settings, checked, in the form that SmallRye JWT takes. */
final class JwtSettings {
    private static final String KEY = "MP_JWT_VERIFY_PUBLICKEY";
    private static final String KEY_LOCATION = "MP_JWT_VERIFY_PUBLICKEY_LOCATION";
    private static final String ALGORITHM = "MP_JWT_VERIFY_PUBLICKEY_ALGORITHM";
    private static final String DECRYPT_KEY_LOCATION = "MP_JWT_DECRYPT_KEY_LOCATION";
    private static final int JWKS_REFRESH_MINUTES = 5;

    private JwtSettings() {}

    static JWTAuthContextInfo read(Environment environment) {
        JWTAuthContextInfo info = new JWTAuthContextInfo();
        info.setSignatureAlgorithm(algorithms(environment));
        Optional<String> inline = environment.text(KEY);
        if (inline.isPresent()) {
            info.setPublicKeyContent(inline.get());
            checkKey(info, KEY, inline.get());
        } else {
            String location =
                    environment.required(KEY_LOCATION, "the path or URL of the key that verifies bearer tokens");
            info.setPublicKeyLocation(location);
            checkKey(info, KEY_LOCATION, content(KEY_LOCATION, location));
        }
        info.setIssuedBy(environment.required("MP_JWT_VERIFY_ISSUER", "the iss of the bearer tokens to trust"));
        environment
                .text("MP_JWT_VERIFY_AUDIENCES")
                .map(list -> Arrays.stream(list.split(",")).map(String::strip).collect(Collectors.toSet()))
                .ifPresent(info::setExpectedAudience);
        environment.text("HOLDFAST_ROLES_CLAIM").ifPresent(path -> info.setGroupsPath(slashed(path)));
        environment.text(DECRYPT_KEY_LOCATION).ifPresent(location -> {
            info.setDecryptionKeyLocation(location);
            info.setPrivateDecryptionKey(decryptionKey(location));
        });
        if (environment.text("MP_JWT_VERIFY_TOKEN_AGE").isPresent()) {
            info.setTokenAge(environment.number("MP_JWT_VERIFY_TOKEN_AGE", 0, 1, Integer.MAX_VALUE));
        }
        info.setClockSkew((int) environment.number("MP_JWT_VERIFY_CLOCK_SKEW", 0, 0, 3_600));
        info.setRequiredClaims(Set.of("sub"));
        info.setJwksRefreshInterval(JWKS_REFRESH_MINUTES);
        // A token with an unknown key id fetches the set again. jose4j spaces those fetches out.
        info.setForcedJwksRefreshInterval(0);
        return info;
    }

    /** SmallRye parts a path by slashes; a name in quotes, such as a URL, is left whole. */
    private static String slashed(String dottedPath) {
        return dottedPath.replaceAll("\\.(?=([^\"]*\"[^\"]*\")*[^\"]*$)", "/");
    }

    private static Set<SignatureAlgorithm> algorithms(Environment environment) {
        String name = environment.text(ALGORITHM).orElse("").toUpperCase(Locale.ROOT);
        if (name.isEmpty()) {
            return EnumSet.of(SignatureAlgorithm.RS256, SignatureAlgorithm.ES256);
        } else if (!name.matches("(RS|ES|PS)(256|384|512)")) {
            throw new StartupException(
                    ALGORITHM + " must be a public-key algorithm such as RS256 or ES256, not " + name);
        }
        return EnumSet.of(SignatureAlgorithm.valueOf(name));
    }

    /** SmallRye would only find out at the first call that a key is unusable. */
    private static void checkKey(JWTAuthContextInfo info, String variable, String content) {
        for (SignatureAlgorithm algorithm : info.getSignatureAlgorithm()) {
            Optional<PublicKey> pem = pemKey(content, algorithm);
            if (pem.isPresent()) {
                info.setPublicVerificationKey(pem.get());
                return;
            }
        }
        List<JsonWebKey> keys = KeyUtils.loadJsonWebKeys(content);
        if (keys == null || keys.isEmpty()) {
            throw new StartupException(variable + " does not give a public key for " + info.getSignatureAlgorithm()
                    + " as PEM, JWK or JWKS");
        }
        if (keys.size() == 1 && keys.get(0).getKey() instanceof PublicKey only && !isUrl(info.getPublicKeyLocation())) {
            info.setPublicVerificationKey(only);
        }
    }

    private static boolean isUrl(@Nullable String location) {
        return location != null && location.matches("(?i)https?:.*");
    }

    private static Optional<PublicKey> pemKey(String content, SignatureAlgorithm algorithm) {
        try {
            return Optional.of(
                    content.contains("BEGIN CERTIFICATE")
                            ? KeyUtils.getCertificate(content).getPublicKey()
                            : KeyUtils.decodePublicKey(content, algorithm));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static PrivateKey decryptionKey(String location) {
        String content = content(DECRYPT_KEY_LOCATION, location);
        List<JsonWebKey> keys = KeyUtils.loadJsonWebKeys(content);
        if (keys != null
                && !keys.isEmpty()
                && keys.get(0) instanceof RsaJsonWebKey rsa
                && rsa.getPrivateKey() != null) {
            return rsa.getPrivateKey();
        }
        try {
            return KeyUtils.decodeDecryptionPrivateKey(content);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new StartupException(DECRYPT_KEY_LOCATION + " does not give an RSA private key as PKCS#8 PEM or JWK");
        }
    }

    private static String content(String variable, String location) {
        try {
            String content = ResourceUtils.readResource(location);
            if (content == null) {
                throw new StartupException(variable + " names " + location + ", which does not exist");
            }
            return content;
        } catch (IOException e) {
            throw new StartupException(variable + " names " + location + ", which cannot be read: " + e);
        }
    }
}
