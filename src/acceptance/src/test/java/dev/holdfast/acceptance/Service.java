package dev.holdfast.acceptance;

import dev.holdfast.acceptance.plugins.PluginDirectory;
import dev.holdfast.launcher.Database;
import dev.holdfast.launcher.LocalIssuer;
import dev.holdfast.launcher.PrivateFiles;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.testkit.Node;
import dev.holdfast.testkit.Rest;
import dev.holdfast.testkit.Server;
import dev.holdfast.testkit.Site;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** How to reach the node that the suite shares. It can be saved, for a run in another JVM to attach to. */
public record Service(URI url, URI healthUrl, long pid, Path log, Database database, LocalIssuer issuer) {

    /** Starts the node. The system property {@code shortcut} sets {@code HOLDFAST_SHORTCUT}. */
    static Service start(Site site, Path war) {
        Path plugins = PluginDirectory.create(site.directory().resolve("plugins"));
        Node node = site.node(Server.underTest()).war(war).env("HOLDFAST_PLUGINS", plugins.toString());
        String shortcut = System.getProperty("shortcut", System.getProperty("shortcut.default"));
        if (shortcut != null) {
            node.env("HOLDFAST_SHORTCUT", shortcut);
        }
        node.start();
        return new Service(node.url(), node.healthUrl(), node.pid(), node.logFile(), site.database(), site.issuer());
    }

    static Service load(Path file) throws IOException {
        JsonObject json = JsonObject.parse(Files.readAllBytes(file));
        return new Service(
                URI.create(json.string("url")),
                URI.create(json.string("healthUrl")),
                json.number("pid"),
                Path.of(json.string("log")),
                new Database(json.string("jdbcUrl"), json.string("user"), json.string("password")),
                new LocalIssuer(Path.of(json.string("issuer"))));
    }

    void save(Path file) throws IOException {
        PrivateFiles.write(
                file,
                Rest.json(
                                "url", url.toString(),
                                "healthUrl", healthUrl.toString(),
                                "pid", pid,
                                "log", log.toString(),
                                "jdbcUrl", database.url(),
                                "user", database.user(),
                                "password", database.password(),
                                "issuer", issuer.publicKeyFile().getParent().toString())
                        .toJsonText());
    }
}
