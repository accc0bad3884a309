package dev.holdfast.client;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.spec.MGF1ParameterSpec;
import java.util.Arrays;
import java.util.Base64;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;
import javax.crypto.spec.SecretKeySpec;

/** Wraps a body as a compact JWE (RFC 7516) with RSA-OAEP-256 and A256GCM. The JDK's ciphers spare users a library. */
final class Jwe {
    private static final int KEY_BYTES = 32;
    private static final int IV_BYTES = 12;
    private static final int TAG_BYTES = 16;
    private static final String HEADER = encode("{\"alg\":\"RSA-OAEP-256\",\"enc\":\"A256GCM\"}".getBytes(US_ASCII));
    /** Spelt out, because the JDK's named transformation would use SHA-1 for the mask. */
    private static final OAEPParameterSpec OAEP_256 =
            new OAEPParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, PSource.PSpecified.DEFAULT);

    private final SecureRandom random = new SecureRandom();
    private final PublicKey recipient;

    Jwe(PublicKey recipient) {
        this.recipient = recipient;
        // An unusable key should fail where it is given, not at the first call.
        encrypt(new byte[0]);
    }

    byte[] encrypt(byte[] body) {
        byte[] key = randomBytes(KEY_BYTES);
        byte[] iv = randomBytes(IV_BYTES);
        try {
            Cipher rsa = Cipher.getInstance("RSA/ECB/OAEPPadding");
            rsa.init(Cipher.ENCRYPT_MODE, recipient, OAEP_256);
            Cipher aes = Cipher.getInstance("AES/GCM/NoPadding");
            aes.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(TAG_BYTES * 8, iv));
            aes.updateAAD(HEADER.getBytes(US_ASCII));
            byte[] sealed = aes.doFinal(body);
            int tagAt = sealed.length - TAG_BYTES;
            return String.join(
                            ".",
                            HEADER,
                            encode(rsa.doFinal(key)),
                            encode(iv),
                            encode(Arrays.copyOf(sealed, tagAt)),
                            encode(Arrays.copyOfRange(sealed, tagAt, sealed.length)))
                    .getBytes(US_ASCII);
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("Cannot encrypt to this key; it must be RSA: " + e.getMessage(), e);
        }
    }

    private byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
