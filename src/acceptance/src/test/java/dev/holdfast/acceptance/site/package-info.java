/** Tests that need a node of their own, on the server under test. A start is slow, so each class makes one serve many. */
@NullMarked
package dev.holdfast.acceptance.site;

import org.jspecify.annotations.NullMarked;
