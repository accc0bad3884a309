package dev.holdfast.acceptance.site;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.launcher.LaunchException;
import dev.holdfast.testkit.Node;
import dev.holdfast.testkit.Server;
import dev.holdfast.testkit.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class StartupIT {
    /** Settings are checked before the database is needed, so there is none. */
    @AutoClose
    private final Site site = Site.on("jdbc:postgresql://127.0.0.1:1/none", "nobody", "nothing");

    private final Node node = site.node(Server.underTest());

    @Test
    void aMissingSettingStopsTheStartAndIsNamed() {
        node.withoutEnv("MP_JWT_VERIFY_PUBLICKEY_LOCATION");
        isRefusedNaming("MP_JWT_VERIFY_PUBLICKEY_LOCATION");
    }

    @Test
    @Tag("once")
    void soDoesAKeyFileWithNoKeyInIt() throws IOException {
        Path file = Files.writeString(site.directory().resolve("key.pem"), "<html>Not found</html>");
        node.env("MP_JWT_VERIFY_PUBLICKEY_LOCATION", file.toString());
        isRefusedNaming("MP_JWT_VERIFY_PUBLICKEY_LOCATION");
    }

    private void isRefusedNaming(String setting) {
        assertThatThrownBy(node::start)
                .isInstanceOf(LaunchException.class)
                .hasMessageStartingWith("Holdfast cannot start:")
                .hasMessageContaining(setting);
    }
}
