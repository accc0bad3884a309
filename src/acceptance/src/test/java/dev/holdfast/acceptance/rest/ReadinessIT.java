package dev.holdfast.acceptance.rest;

import dev.holdfast.acceptance.ServiceTest;
import dev.holdfast.testkit.Rest;
import org.junit.jupiter.api.Test;

class ReadinessIT extends ServiceTest {
    @Test
    void readinessNeedsNoToken() {
        new Rest(url(), null).get("ready").expect(200);
    }
}
