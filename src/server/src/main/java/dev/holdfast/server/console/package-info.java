/** Serves the web console, whose files are the resources in {@code console/}. They call the API as any client does. */
@NullMarked
package dev.holdfast.server.console;

import org.jspecify.annotations.NullMarked;
