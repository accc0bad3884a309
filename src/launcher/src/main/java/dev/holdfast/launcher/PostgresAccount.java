package dev.holdfast.launcher;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Whom PostgreSQL runs as. It refuses to run as root, yet root's data is in directories that only root can enter. */
enum PostgresAccount {
    CALLER,
    /** Root without its privileges. */
    USER_NAMESPACE,
    /** For containers, which often have no user namespaces. It keeps just the right to pass file permissions. */
    NOBODY;

    private static final int NOBODY_ID = 65_534;

    static PostgresAccount choose() {
        UnixSystem caller = new UnixSystem();
        // For an account that has no name, Java 17 reports the id 0.
        if (caller.getUsername() == null || caller.getUid() != 0) {
            return CALLER;
        }
        try {
            PostgresBinaries.run(List.of("unshare", "--user", "true"), InputStream.nullInputStream());
            return USER_NAMESPACE;
        } catch (IOException noUserNamespaces) {
            return NOBODY;
        }
    }

    List<String> commandPrefix() {
        return switch (this) {
            case CALLER -> List.of();
            case USER_NAMESPACE -> List.of("unshare", "--user");
            case NOBODY ->
                List.of(
                        "setpriv",
                        "--reuid=" + NOBODY_ID,
                        "--regid=" + NOBODY_ID,
                        "--clear-groups",
                        "--securebits=+no_setuid_fixup",
                        "--inh-caps=+dac_override",
                        "--ambient-caps=+dac_override");
        };
    }

    /** PostgreSQL insists on owning its data, which may have been made the other way. */
    void own(Path dataDirectory) throws IOException {
        int owner = this == NOBODY ? NOBODY_ID : 0;
        if (this != CALLER && !Files.getAttribute(dataDirectory, "unix:uid").equals(owner)) {
            PostgresBinaries.run(
                    List.of("chown", "-hR", owner + ":" + owner, dataDirectory.toString()),
                    InputStream.nullInputStream());
        }
    }
}
