package dev.holdfast.acceptance.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdfast.client.Attempt;
import dev.holdfast.client.Hold;
import dev.holdfast.client.HoldfastException;
import dev.holdfast.client.LockClient;
import dev.holdfast.client.Reply;
import dev.holdfast.client.RestApi;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.HistoryPage;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.LineEntry;
import dev.holdfast.protocol.LockPage;
import dev.holdfast.protocol.LockSettings;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.SequencerInfo;
import dev.holdfast.protocol.Terms;
import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class RestApiIT extends ClientTest {
    private final RestApi api = client().api();

    private static void assertRefused(ErrorCode code, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOfSatisfying(HoldfastException.class, e -> {
            assertThat(e.code()).isEqualTo(code);
            assertThat(JsonObject.parse(e.json().orElseThrow()).string("detail"))
                    .isEqualTo(e.getMessage());
        });
    }

    @Test
    void aSequencerFromItsPlaceInLineToItsEnd() {
        SequencerInfo first =
                api.acquire(name, Terms.DEFAULT, Duration.ZERO).value().sequencer();
        Reply<SequencerInfo> queued = api.enqueue(name, Terms.DEFAULT);
        assertThat(queued.status()).isEqualTo(201);
        assertThat(JsonObject.parse(queued.json()).number("position")).isOne();
        assertRefused(ErrorCode.NOT_HELD, () -> api.release(queued.value().token()));

        Attempt busy = api.lock(queued.value().token(), Duration.ofMillis(50)).value();
        assertThat(busy.granted()).isFalse();
        assertThat(busy.reason()).isEqualTo("held");
        assertThat(busy.holders()).extracting(LineEntry::fence).containsExactly(first.fence());
        assertThat(api.acquire(name, Terms.DEFAULT, Duration.ZERO).value().sequencers())
                .isEmpty();

        assertThat(api.revoke(first.token() + "\r\n").value()).isTrue();
        SequencerInfo held = api.lock(busy.sequencer().token(), LONG).value().sequencer();
        SequencerInfo renewed = api.keepAlive(held.token(), Duration.ofHours(1)).value();
        assertThat(renewed.expiresAt()).isAfter(held.expiresAt());
        assertThat(api.validate(renewed.token(), name, identity).value().fence())
                .isEqualTo(held.fence());
        assertThat(api.validate(renewed.token(), name, "mallory").value().code())
                .isEqualTo("wrong-client");

        assertThat(api.release(renewed.token()).value()).isTrue();
        assertThat(api.release(renewed.token()).value()).isFalse();
        assertRefused(ErrorCode.ENDED, () -> api.keepAlive(renewed.token(), null));
        assertRefused(ErrorCode.BAD_TOKEN, () -> api.release("not-a-token"));
    }

    @Test
    void severalSharedLocksOverPlainCalls() {
        Terms shared = new Terms(null, null, null, null, null, Mode.SHARED, 0);
        List<SequencerInfo> grants = api.acquireAll(List.of(name + "a", name + "b"), shared, Duration.ZERO)
                .value()
                .sequencers();

        assertThat(grants).extracting(SequencerInfo::lock).containsExactly(name + "a", name + "b");
        String token = grants.get(1).token();
        assertThat(api.validate(token, name + "b", identity, Mode.SHARED)
                        .value()
                        .valid())
                .isTrue();
        assertThat(api.validate(token, name + "b", identity).value().code()).isEqualTo("wrong-mode");
    }

    @Test
    void locksWithAwkwardNamesAreCreatedListedAndDeleted() {
        List<String> names = List.of(name + "/a b+c", name + "/b&limit=1#%2F;..", name + "/ü?🔒");
        for (String each : names) {
            assertThat(api.create(each, new LockSettings("slim", 3L, 10L, null, null))
                            .status())
                    .isEqualTo(201);
            assertThat(api.inspect(each).value().name()).isEqualTo(each);
        }
        assertThat(api.inspect(names.get(0)).value().settings().permits()).isEqualTo(3);

        LockPage first = api.list(name + "/", "unlocked", 2, null).value();
        LockPage last = api.list(name + "/", null, 2, first.next()).value();
        assertThat(first.locks()).extracting(LockPage.Summary::name).isEqualTo(names.subList(0, 2));
        assertThat(last.locks()).extracting(LockPage.Summary::name).containsExactly(names.get(2));
        assertThat(last.next()).isNull();

        api.delete(names.get(1));
        assertRefused(ErrorCode.NO_SUCH_LOCK, () -> api.inspect(names.get(1)));
    }

    @Test
    void historyHasEachFinishedHoldNewestFirst() throws Exception {
        LockClient client = client(builder().caching(false));
        long older = cycle(client, name);
        long newer = cycle(client, name);

        HistoryPage first = api.history(name, 1, null).value();
        assertThat(first.holds()).extracting(HistoryPage.FinishedHold::fence).containsExactly(newer);
        assertThat(api.history(name, null, first.next()).value().holds())
                .extracting(HistoryPage.FinishedHold::fence)
                .containsExactly(older);
    }

    @Test
    void aHoldOutlivesTheRotationOfTheSigningKey() throws Exception {
        Hold hold = client(builder().caching(false)).acquire(name);
        assertRefused(ErrorCode.FORBIDDEN, api::rotateKey);

        assertThat(adminClient().api().rotateKey().value()).isNotEmpty();

        assertThat(api.validate(hold.token(), name, identity).value().valid()).isTrue();
        hold.close();
        assertThat(fences(name)).isEmpty();
    }

    @Test
    void aRefusedBearerIsNamedAfterOneFreshOneWasTried() {
        LockClient client = client(builder().auth(() -> bearer(identity, Duration.ofHours(-1))));
        assertRefused(ErrorCode.UNAUTHENTICATED, () -> client.acquire(name));
        assertRefused(ErrorCode.UNAUTHENTICATED, () -> client.api().inspect(name));
        assertRefused(ErrorCode.UNAUTHENTICATED, () -> client.watch(name, state -> {}));
    }

    @Test
    void aMissingRoleFailsOnlyTheCallThatNeedsIt() throws Exception {
        LockClient client = client(builder().auth(() -> bearer(identity, "holdfast-lock:" + name)));
        assertRefused(ErrorCode.FORBIDDEN, () -> client.acquire(uniqueName()));
        assertThat(client.acquire(name).isHeld()).isTrue();
    }

    @Test
    void aUrlAndTokenAsPeoplePasteThemWork() throws Exception {
        LockClient client = client(builder()
                .url(" " + url().toString().replace("http", "HTTP") + "/v1/ ,")
                .auth(() -> "Bearer " + bearer(identity) + "\r\n"));
        assertThat(client.acquire(name).isHeld()).isTrue();
    }

    @Test
    void aWrongPathIsAnErrorAndNoHang() {
        LockClient client = client(builder().url(url() + "/no/such/context"));
        assertThatThrownBy(() -> client.acquire(name)).isInstanceOf(HoldfastException.class);
    }
}
