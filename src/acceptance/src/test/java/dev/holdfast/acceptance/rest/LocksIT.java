package dev.holdfast.acceptance.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdfast.protocol.LineEntry;
import dev.holdfast.protocol.LockInfo;
import dev.holdfast.protocol.LockPage;
import dev.holdfast.testkit.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Create, inspect, list and delete. */
class LocksIT extends RestTest {
    @Test
    void aLockIsCreatedUpdatedAndDeleted() {
        alice.look(lock).expect(404, "no-such-lock");
        assertThat(alice.create(lock).string("policy")).isEqualTo("fifo");
        assertThat(alice.look(lock).string("state")).isEqualTo("unlocked");
        alice.rest().putLock(lock, "policy", "slim").expect(200);
        assertThat(alice.look(lock).string("policy")).isEqualTo("slim");
        alice.delete(lock).expect(204);
        alice.look(lock).expect(404, "no-such-lock");
        alice.delete(lock).expect(404, "no-such-lock");
        assertThat(names("prefix", lock)).isEmpty();
    }

    @Test
    void aPutReplacesAllSettings() {
        alice.create(lock, "policy", "slim", "permits", 2);
        alice.rest().putLock(lock, "lockDelayMs", 5).expect(200);
        alice.hold(lock);
        assertThat(bob.whyBusy(lock)).isEqualTo("held");
        assertThat(alice.look(lock).string("policy")).isEqualTo("fifo");
    }

    @Test
    void plumpIsAnotherNameForFifo() {
        assertThat(alice.create(lock, "policy", "plump").string("policy")).isEqualTo("fifo");
    }

    @Test
    void inspectionShowsTheLiveLineAndNoSecrets() {
        Reply hold = alice.hold(lock, "owner", "host-1", "note", "why", "claimId", "private-claim");
        Reply gone = carol.enqueue(lock, "ttlMs", SHORT_MS);
        Reply place = bob.enqueue(lock, "claimId", "private-claim");
        CompletableFuture<Reply> waiter = carol.startWaiting(lock);
        awaitPast(gone.time("expiresAt"));

        Reply reply = as("viewer", "holdfast-read").get("lock", "name", lock).expect(200);
        LockInfo info = LockInfo.read(reply.json());
        assertThat(reply.string("state")).isEqualTo("locked");
        assertThat(reply.text()).doesNotContain("eyJ", "private-claim", "claimId", "token", "code");
        assertThat(info.holders())
                .extracting(LineEntry::clientId, LineEntry::owner, LineEntry::note, LineEntry::fence)
                .containsExactly(tuple("alice", "host-1", "why", hold.fence()));
        assertThat(info.queue())
                .extracting(LineEntry::clientId, LineEntry::state, LineEntry::fence)
                .containsExactly(tuple("bob", "queued", null), tuple("carol", "waiting", null));
        assertThat(alice.enqueue(lock).number("sequencer")).isEqualTo(info.nextSequencer());

        bob.revoke(place.token()).expect(200);
        alice.finish(hold);
        waiter.join().expect(200);
    }

    @Test
    void aLockWithLiveSequencersCannotBeDeleted() {
        Reply place = alice.enqueue(lock);
        alice.delete(lock).expect(409, "in-use");
        Reply hold = alice.lockWith(place.token());
        admin.delete(lock).expect(409, "in-use");
        alice.finish(hold);
        alice.delete(lock).expect(204);
    }

    @Test
    void onlyItsCreatorOrAnAdminChangesOrDeletesALock() {
        alice.create(lock);
        bob.rest().putLock(lock, "permits", 2).expect(403, "forbidden");
        bob.delete(lock).expect(403, "forbidden");
        admin.rest().putLock(lock, "policy", "slim").expect(200);
        alice.rest().putLock(lock).expect(200);
        admin.delete(lock).expect(204);
    }

    @Test
    void aStrangerCannotAddPermitsToALockThatIsHeld() {
        alice.hold(lock);
        bob.rest().putLock(lock, "permits", 2).expect(403, "forbidden");
        assertThat(bob.whyBusy(lock)).isEqualTo("held");
    }

    @Test
    void listingPagesInByteOrder() {
        // In UTF-16 order, the last two would change places.
        List<String> expected = List.of("/B", "/_", "/a", "/a/b", "/é", "/\uFF21", "/🔒").stream()
                .map(ending -> lock + ending)
                .toList();
        for (int index : new int[] {4, 0, 6, 2, 5, 1, 3}) {
            alice.create(expected.get(index));
        }

        List<List<String>> pages = new ArrayList<>();
        String after = null;
        do {
            LockPage page = page("prefix", lock, "limit", 3, "after", after);
            pages.add(page.locks().stream().map(LockPage.Summary::name).toList());
            after = page.next();
        } while (after != null);
        assertThat(pages).containsExactly(expected.subList(0, 3), expected.subList(3, 6), expected.subList(6, 7));
        assertThat(page("prefix", lock, "limit", 7).next()).isNull();
    }

    @Test
    void aPrefixIsTextAndNotAPattern() {
        List.of("%a", "_b", "xc", "\\d").forEach(ending -> alice.create(lock + ending));
        assertThat(names("prefix", lock + "%")).containsExactly(lock + "%a");
        assertThat(names("prefix", lock + "_")).containsExactly(lock + "_b");
        assertThat(names("prefix", lock + "\\")).containsExactly(lock + "\\d");
    }

    @Test
    void listingByStateCountsAnExpiredHolderAsGone() {
        alice.hold(lock + "/held");
        alice.enqueue(lock + "/queued");
        awaitPast(alice.hold(lock + "/expired", "ttlMs", SHORT_MS).time("expiresAt"));
        assertThat(names("prefix", lock, "state", "locked")).containsExactly(lock + "/held");
        assertThat(names("prefix", lock, "state", "unlocked")).containsExactly(lock + "/expired", lock + "/queued");
    }

    private LockPage page(Object... query) {
        return LockPage.read(alice.rest().get("locks", query).expect(200).json());
    }

    private List<String> names(Object... query) {
        return page(query).locks().stream().map(LockPage.Summary::name).toList();
    }
}
