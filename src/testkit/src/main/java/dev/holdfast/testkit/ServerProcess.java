package dev.holdfast.testkit;

import java.net.URI;

/** One start of an application server with the WAR. */
interface ServerProcess {
    /** Returns once {@code /v1/ready} answers 200; if it never will, ends the server and throws with the cause. */
    void awaitReady();

    ProcessHandle handle();

    /** Where MicroProfile Health answers. */
    URI healthUrl();

    void kill();

    void stop();
}
