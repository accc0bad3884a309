/** The operator's settings, checked at start-up. */
@NullMarked
package dev.holdfast.server.config;

import org.jspecify.annotations.NullMarked;
