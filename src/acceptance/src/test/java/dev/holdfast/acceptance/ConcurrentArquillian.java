package dev.holdfast.acceptance;

import org.jboss.arquillian.junit5.ArquillianExtension;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Arquillian's extension, which can run tests concurrently but cannot set up two classes at once. */
final class ConcurrentArquillian extends ArquillianExtension {
    @Override
    public void beforeAll(ExtensionContext context) throws Exception {
        synchronized (ConcurrentArquillian.class) {
            super.beforeAll(context);
        }
    }

    @Override
    public void afterAll(ExtensionContext context) throws Exception {
        synchronized (ConcurrentArquillian.class) {
            super.afterAll(context);
        }
    }
}
