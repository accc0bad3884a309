package dev.holdfast.acceptance.ops;

import static dev.holdfast.testkit.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.acceptance.rest.Caller;
import dev.holdfast.testkit.Node;
import dev.holdfast.testkit.Project;
import dev.holdfast.testkit.Reply;
import dev.holdfast.testkit.Rest;
import dev.holdfast.testkit.Server;
import dev.holdfast.testkit.Site;
import dev.holdfast.testkit.TcpProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The console in a real browser, on a node of its own below a context root. Screenshots go to target/screenshots. */
@Tag("browser")
@Tag("once")
class ConsoleIT {
    private static final String MARKUP = "<img src=x onerror=\"document.title='run'\"><b>&amp;</b> #?a=1+2%20é";
    private static final long TEN_MINUTES_MS = 600_000;
    private static final Path SCREENSHOTS = Project.root().resolve("src/acceptance/target/screenshots");

    private static Site site;
    private static Node node;
    private static Browser browser;

    private final Caller alice = caller("alice");
    private final Caller bob = caller("bob");

    @BeforeAll
    static void start() {
        site = Site.start();
        node = site.node(Server.underTest()).contextRoot("/locks").launch();
        browser = new Browser();
        node.awaitReady();
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
        site.close();
    }

    @BeforeEach
    void useADesktop() {
        browser.emulate(1180, 800, "light");
    }

    @AfterEach
    void nothingFailedOrBrokeThePolicy() {
        assertThat(browser.errors()).isEmpty();
    }

    private static Caller caller(String client) {
        return new Caller(client, node.rest(client));
    }

    /** Follows a link like the one that {@code serve} prints. */
    private static void signIn(String role, Object... address) {
        String more = Rest.query("", address).replace('?', '&');
        browser.open(node.url() + "/console/#token=" + site.bearer("operator", role) + more);
    }

    @Test
    void theLinkSignsInAndLeavesTheAddressBar() {
        signIn("holdfast-read");
        browser.awaitText("#client", "operator");
        assertThat(browser.address()).isEqualTo(node.url() + "/console/");

        browser.open(node.url() + "/");
        browser.awaitText("h1", "Locks");

        browser.click("#sign-out");
        browser.open(node.url() + "/console/");
        browser.awaitText("h1", "Sign in");
    }

    @Test
    void theFormSaysWhyATokenIsRefusedAndTakesOneAsPasted() {
        signIn("holdfast-read");
        browser.click("#sign-out");

        browser.press("not.a.token", Keys.ENTER);
        browser.awaitText("#trouble", "bearer");
        browser.awaitText("h1", "Sign in");

        browser.press(" Bearer " + site.bearer("dora", "holdfast-read") + " ", Keys.ENTER);
        browser.awaitText("#client", "dora");
        assertThat(browser.texts("#trouble")).isEmpty();
    }

    @Test
    void locksCanBeSearchedAndPaged() {
        List<String> names = IntStream.range(10, 40).mapToObj(i -> "paged/" + i).toList();
        alice.rest().post("acquire", "locks", names).expect(200);
        alice.create("paged/free");
        signIn("holdfast-read");

        browser.click("#prefix");
        browser.press("paged/");
        browser.await("#locks .name", shown -> shown.isEqualTo(names.subList(0, 25)));
        browser.click("#locks nav a:last-child");
        browser.await("#locks .name", shown -> shown.hasSize(6).startsWith("paged/35"));
        browser.click("#locks nav a:first-child");
        browser.await("#locks .name", shown -> shown.hasSize(25));

        browser.click("#state option[value=unlocked]");
        browser.await("#locks .name", shown -> shown.containsExactly("paged/free"));
    }

    @Test
    void markupInNamesAndNotesStaysText() {
        String lock = "markup/" + MARKUP;
        Caller odd = caller("<i>odd</i>");
        odd.finish(odd.hold(lock, "owner", MARKUP));
        odd.hold(lock, "owner", MARKUP, "note", "</td><script>document.title='run'</script>");
        signIn("holdfast-admin", "prefix", "markup/");

        browser.await("#overview .name", shown -> shown.containsExactly(lock, lock));
        browser.click("#locks .name");
        browser.awaitText("#holders .note", "</td><script>document.title='run'</script>");
        browser.click("#holders button");

        assertThat(browser.texts("#lock-name")).containsExactly(lock);
        browser.awaitText("#timeline", "<i>odd</i> " + MARKUP);
        browser.awaitText("dialog", "<i>odd</i> (" + MARKUP + ") holds " + lock);
        assertThat(browser.evaluate("document.querySelectorAll('main img, dialog img, b, i, body script').length"))
                .isEqualTo(0L);
    }

    @Test
    void countdownsRunByTheDatabasesClockAndFollowRenewals() {
        Reply hold = alice.hold("countdown", "ttlMs", TEN_MINUTES_MS);
        signIn("holdfast-read", "lock", "countdown");

        browser.await(".countdown", shown -> shown.anyMatch(text -> text.matches("[89] min \\d\\d s")));
        List<String> first = browser.texts(".countdown");
        browser.await(".countdown", shown -> shown.hasSize(1).isNotEqualTo(first));

        alice.keepAlive(hold.token(), "ttlMs", 3 * TEN_MINUTES_MS).expect(200);
        browser.awaitText(".countdown", "29 min");
    }

    @Test
    void evictingTakesAConfirmationAndWorksFromTheKeyboard() {
        Reply hold = alice.hold("stuck", "ttlMs", TEN_MINUTES_MS);
        CompletableFuture<Reply> waiter = bob.startWaiting("stuck");
        signIn("holdfast-admin", "lock", "stuck");
        browser.awaitText("#line", "bob");

        browser.press(Keys.TAB, Keys.ENTER);
        browser.awaitText("dialog", "Evict #1?");
        browser.press(Keys.ENTER);
        browser.await("dialog", shown -> shown.isEmpty());
        alice.keepAlive(hold.token(), "ttlMs", 3 * TEN_MINUTES_MS).expect(200);
        browser.awaitText("#holders .countdown", "29 min");

        // The row was redrawn, and its button has kept the focus.
        browser.press(Keys.ENTER);
        browser.click("#evict-now");
        browser.press(Keys.TAB, Keys.TAB, Keys.ENTER);
        browser.awaitText("#notice", "Evicted #1.");
        waiter.join().expect(200);
        browser.awaitText("#holders", "bob");
        browser.awaitText("#timeline", "evicted by operator");
    }

    @Test
    void aConfirmationThatComesLateLeavesTheNextHolderAlone() {
        Reply first = alice.hold("late");
        signIn("holdfast-admin", "lock", "late");
        browser.click("#holders button");
        alice.finish(first);
        Reply second = bob.hold("late");

        browser.click("#evict-confirm");

        browser.awaitText("#notice", "#1 had already ended.");
        bob.keepAlive(second.token()).expect(200);
    }

    @Test
    void theConsoleHasOnlyTheRightsOfItsToken() {
        Reply hold = alice.hold("limited/a");
        alice.hold("unlimited");
        signIn("holdfast-read:limited/");
        browser.await("#locks .name", shown -> shown.containsExactly("limited/a"));

        browser.click("#locks .name");
        browser.click("#holders button");
        browser.click("#evict-confirm");

        browser.awaitText("#evict-trouble", "holdfast-admin");
        alice.keepAlive(hold.token()).expect(200);
    }

    @Test
    void anOutageIsShownAndOutlasted() {
        try (TcpProxy proxy = new TcpProxy(node.port())) {
            browser.open(proxy.url() + "/locks/console/#token=" + site.bearer("operator"));
            browser.await("#locks > *", shown -> shown.isNotEmpty());
            proxy.refuse();
            proxy.cut();
            browser.awaitText("#trouble", "does not answer");
            proxy.heal();
            browser.await("#trouble", shown -> shown.isEmpty());
            browser.open("about:blank");
        }
    }

    @Test
    void everyPageFitsADesktopAndAPhoneInLightAndDark() throws IOException {
        String lock = "billing/invoices-2027-01";
        playABusyLock(lock);
        alice.hold("billing/" + "unbroken".repeat(20));
        alice.create("billing/exports", "permits", 3);

        signIn("holdfast-admin", "prefix", "billing/");
        browser.awaitText("#hottest", lock);
        photograph("locks");
        browser.click("#hottest .name");
        browser.awaitText("#timeline", "expired");
        photograph("lock");
        browser.click("#holders button");
        photograph("evict");
        browser.press(Keys.ESCAPE);
        browser.click("#sign-out");
        photograph("sign-in");
    }

    private static void playABusyLock(String lock) {
        Caller invoicer = caller("invoicer");
        Caller reports = caller("reports");
        invoicer.hold(lock, "owner", "worker-1", "ttlMs", 1_500);
        Reply second = reports.holdWhenFree(lock, "owner", "cron-2");
        CompletableFuture<Reply> third = invoicer.startWaiting(lock, "owner", "worker-2", "ttlMs", 1_000);
        reports.finish(second);
        third.join().expect(200);
        invoicer.holdWhenFree(lock, "owner", "worker-3", "note", "Closing the January run");
        var unused = reports.startWaiting(lock, "owner", "cron-2", "note", "Revenue by region");
        caller("archiver").enqueue(lock, "owner", "batch-7");
    }

    private static void photograph(String page) throws IOException {
        for (String colorScheme : List.of("light", "dark")) {
            for (int width : List.of(375, 1180)) {
                browser.emulate(width, width < 600 ? 1100 : 890, colorScheme);
                browser.screenshot(SCREENSHOTS.resolve("%s-%s-%d.png".formatted(page, colorScheme, width)));
                eventually()
                        .alias(page + " fits " + width)
                        .until(() -> browser.evaluate(
                                        "document.documentElement.scrollWidth <= document.documentElement.clientWidth")
                                .equals(true));
            }
        }
    }
}
