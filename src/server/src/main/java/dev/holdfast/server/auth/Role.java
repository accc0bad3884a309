package dev.holdfast.server.auth;

/** What a caller may do. Each role includes those before it. */
public enum Role {
    READ("holdfast-read"),
    LOCK("holdfast-lock"),
    ADMIN("holdfast-admin");

    private final String group;

    Role(String group) {
        this.group = group;
    }

    String group() {
        return group;
    }
}
