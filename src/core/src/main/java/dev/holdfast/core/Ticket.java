package dev.holdfast.core;

/**
 * What a lock token says, once its signature has been checked.
 *
 * @param fence 0 if the token was issued before the grant
 * @param expiresAt the expiry when it was issued
 */
public record Ticket(String lock, String clientId, long number, long id, long code, long fence, long expiresAt) {}
