package dev.holdfast.acceptance.rest;

import static dev.holdfast.testkit.Rest.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.testkit.Reply;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RolesIT extends RestTest {
    private final String mine = lock + "/billing/";
    private final String theirs = lock + "/payroll/";

    @ParameterizedTest
    @ValueSource(strings = {"admin", "holdfast", "holdfast-locksmith", "holdfast-admins:"})
    void otherGroupsGiveNothing(String group) {
        Reply hold = alice.hold(lock);
        Caller stranger = caller("alice", group);
        mayNotLook(stranger, lock, hold);
        mayNotLock(stranger, lock, hold);
        stranger.rest().get("locks").expect(403, "forbidden");
        stranger.rest().get("metrics").expect(403, "forbidden");
        stranger.rest().post("leases").expect(403, "forbidden");
    }

    @Test
    void aReaderLooksAndValidatesButChangesNothing() {
        Reply hold = alice.hold(lock);
        Caller reader = caller("alice", "holdfast-read");
        reader.look(lock).expect(200);
        reader.validate(hold.token(), lock).expect(200);
        reader.rest().get("history", "name", lock).expect(200);
        reader.rest().events("watch", "name", lock).close();
        mayNotLock(reader, lock, hold);
        reader.rest().post("leases").expect(403, "forbidden");
    }

    @Test
    void onlyAnAdminEvictsAndRotatesKeys() {
        alice.hold(lock);
        alice.evict(lock).expect(403, "forbidden");
        alice.rest().post("rotate-key").expect(403, "forbidden");
        admin.evict(lock, "now", true).expect(200);
        admin.hold(lock);
    }

    @Test
    void aPrefixLimitsARoleToThoseNames() {
        Reply outside = alice.hold(theirs + "a");
        Caller limited = caller("alice", "holdfast-lock:" + mine);
        limited.finish(limited.hold(mine + "a"));
        mayNotLook(limited, theirs + "a", outside);
        mayNotLock(limited, theirs + "a", outside);
        limited.acquire(lock + "/billing").expect(403, "forbidden");
        limited.look(theirs + "unknown").expect(403, "forbidden");
    }

    @Test
    void aPrefixAppliesToEachLockOfACallAndEachCallOfABatch() {
        Caller limited = caller("alice", "holdfast-lock:" + mine);
        limited.rest()
                .post("acquire", "locks", List.of(mine + "a", theirs + "a"))
                .expect(403, "forbidden");
        assertThat(limited.batch(
                                json("call", "acquire", "lock", theirs + "a"),
                                json("call", "acquire", "lock", mine + "a"))
                        .objects("results"))
                .extracting(result -> result.number("status"))
                .containsExactly(403L, 200L);
    }

    @Test
    void aPrefixLimitsListingsAndHistory() {
        List.of(lock + "/a", mine + "1", mine + "2", lock + "/c", theirs + "1", lock + "/z%", lock + "/zz")
                .forEach(name -> alice.finish(alice.hold(name)));
        Caller limited = caller("dora", "holdfast-lock:" + mine, "holdfast-read:" + lock + "/z%");

        Reply first = limited.rest().get("locks", "limit", 2).expect(200);
        Reply second = limited.rest().get("locks", "after", first.string("next"));
        assertThat(first.objects("locks")).extracting(it -> it.string("name")).containsExactly(mine + "1", mine + "2");
        assertThat(second.objects("locks")).extracting(it -> it.string("name")).containsExactly(lock + "/z%");
        assertThat(limited.rest().get("locks", "prefix", theirs).objects("locks"))
                .isEmpty();
        assertThat(limited.rest().get("history").objects("holds"))
                .extracting(it -> it.string("lock"))
                .containsExactlyInAnyOrder(mine + "1", mine + "2", lock + "/z%");
    }

    @Test
    void eachRoleKeepsItsOwnPrefix() {
        alice.hold(mine + "a");
        alice.hold(theirs + "a");
        Caller mixed = caller("dora", "holdfast-read", "holdfast-admin:" + mine);
        mixed.look(theirs + "a").expect(200);
        mixed.evict(theirs + "a").expect(403, "forbidden");
        mixed.evict(mine + "a").expect(200);
        mixed.rest().post("rotate-key").expect(403, "forbidden");
    }

    @Test
    void aLeasesStreamShowsNoTokenOutsideThePrefix() {
        String lease = alice.newLease(LONG_MS);
        alice.hold(mine + "a", "lease", lease);
        alice.hold(theirs + "a", "lease", lease);
        try (var events = caller("alice", "holdfast-lock:" + mine).listen(lease)) {
            assertThat(events.all()).extracting(it -> it.data().string("lock")).containsOnly(mine + "a");
        }
    }

    private static void mayNotLook(Caller caller, String name, Reply hold) {
        caller.look(name).expect(403, "forbidden");
        caller.validate(hold.token(), name).expect(403, "forbidden");
        caller.rest().get("watch", "name", name).expect(403, "forbidden");
        caller.rest().get("history", "name", name).expect(403, "forbidden");
    }

    private void mayNotLock(Caller caller, String name, Reply hold) {
        caller.acquire(name).expect(403, "forbidden");
        caller.rest().post("sequencers", "lock", name).expect(403, "forbidden");
        for (String call : List.of("acquire", "keep-alive", "in-use", "release", "revoke")) {
            caller.rest().post(call, "token", hold.token()).expect(403, "forbidden");
        }
        caller.rest().putLock(name).expect(403, "forbidden");
        caller.delete(name).expect(403, "forbidden");
        caller.evict(name).expect(403, "forbidden");
        alice.validate(hold.token(), name).expect(200);
    }
}
