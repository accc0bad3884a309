package dev.holdfast.acceptance.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Publishes ES256 keys at a JWKS URL on loopback, and signs bearers with their roles where Keycloak puts them. */
final class IdentityProvider implements AutoCloseable {
    static final String ISSUER = "https://login.example.com/realms/site";

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private volatile JWKSet published = new JWKSet();

    IdentityProvider() throws IOException {
        server.createContext("/certs", exchange -> {
            try (exchange) {
                byte[] publicKeys = published.toString().getBytes(UTF_8);
                exchange.getResponseHeaders().add("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, publicKeys.length);
                exchange.getResponseBody().write(publicKeys);
            }
        });
        server.start();
    }

    String jwksUrl() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/certs";
    }

    void publish(ECKey... keys) {
        published = new JWKSet(List.of(keys));
    }

    static ECKey newKey() throws JOSEException {
        return new ECKeyGenerator(Curve.P_256)
                .keyID(UUID.randomUUID().toString())
                .generate();
    }

    static JWTClaimsSet.Builder claims(String client, String... roles) {
        return new JWTClaimsSet.Builder()
                .issuer(ISSUER)
                .subject(client)
                .audience(List.of("account", "holdfast"))
                .jwtID(UUID.randomUUID().toString())
                .claim("iat", Instant.now().getEpochSecond())
                .claim("exp", Instant.now().plusSeconds(3_600).getEpochSecond())
                .claim("realm_access", Map.of("roles", List.of(roles)));
    }

    static String sign(ECKey key, JWTClaimsSet.Builder claims) throws JOSEException {
        SignedJWT jwt = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.ES256).keyID(key.getKeyID()).build(), claims.build());
        jwt.sign(new ECDSASigner(key));
        return jwt.serialize();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
