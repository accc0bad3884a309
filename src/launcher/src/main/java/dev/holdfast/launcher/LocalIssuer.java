package dev.holdfast.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.protocol.JsonValue;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.Signature;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.RSAPublicKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Signs bearer JWTs (RS256) with a key pair that it keeps in a directory, for a site with no identity provider. */
public final class LocalIssuer {
    public static final String NAME = "holdfast-local";
    private static final int KEY_BITS = 2048;
    private static final int PEM_LINE_LENGTH = 64;

    private final RSAPrivateCrtKey privateKey;
    private final Path publicKeyFile;

    /** Uses the directory's key pair, and makes one if it has none. */
    public LocalIssuer(Path directory) {
        Path privateKeyFile = directory.resolve("private.pem");
        publicKeyFile = directory.toAbsolutePath().resolve("public.pem");
        try {
            String pem = PrivateFiles.readOrCreate(privateKeyFile, LocalIssuer::newPrivateKey);
            byte[] encoded = Base64.getMimeDecoder().decode(pem.replaceAll("-----[A-Z ]+-----", ""));
            KeyFactory rsa = KeyFactory.getInstance("RSA");
            privateKey = (RSAPrivateCrtKey) rsa.generatePrivate(new PKCS8EncodedKeySpec(encoded));
            PublicKey publicKey =
                    rsa.generatePublic(new RSAPublicKeySpec(privateKey.getModulus(), privateKey.getPublicExponent()));
            String publicPem = pem("PUBLIC KEY", publicKey.getEncoded());
            if (!PrivateFiles.readOrCreate(publicKeyFile, () -> publicPem).equals(publicPem)) {
                PrivateFiles.write(publicKeyFile, publicPem);
            }
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new LaunchException("Cannot use the issuer key " + privateKeyFile, e);
        }
    }

    private static String newPrivateKey() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(KEY_BITS);
            return pem("PRIVATE KEY", generator.generateKeyPair().getPrivate().getEncoded());
        } catch (GeneralSecurityException e) {
            throw new LaunchException("Cannot make an issuer key", e);
        }
    }

    private static String pem(String label, byte[] encoded) {
        String body = Base64.getMimeEncoder(PEM_LINE_LENGTH, new byte[] {'\n'}).encodeToString(encoded);
        return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
    }

    public Path publicKeyFile() {
        return publicKeyFile;
    }

    /** The settings that make a Holdfast server trust this issuer. */
    public Map<String, String> environment() {
        return Map.of("MP_JWT_VERIFY_PUBLICKEY_LOCATION", publicKeyFile.toString(), "MP_JWT_VERIFY_ISSUER", NAME);
    }

    /** A bearer token for a client with these roles, such as {@code holdfast-lock}. */
    public String bearer(String client, List<String> roles, Duration ttl) {
        Instant now = Instant.now();
        return sign(claims -> claims.put("iss", NAME)
                .put("sub", client)
                .put("groups", roles)
                .put("jti", UUID.randomUUID().toString())
                .put("iat", now.getEpochSecond())
                .put("exp", now.plus(ttl).plusMillis(999).getEpochSecond()));
    }

    /** A JWT with exactly these claims. */
    public String sign(JsonValue claims) {
        JsonValue header = out -> out.put("alg", "RS256").put("typ", "JWT");
        String signed = base64(header.toJson()) + "." + base64(claims.toJson());
        try {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initSign(privateKey);
            signature.update(signed.getBytes(UTF_8));
            return signed + "." + base64(signature.sign());
        } catch (GeneralSecurityException e) {
            throw new LaunchException("Cannot sign a token", e);
        }
    }

    private static String base64(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
