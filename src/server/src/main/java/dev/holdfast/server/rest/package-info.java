/** The HTTP API: it authenticates, checks input and makes commands, and has no lock logic. */
@NullMarked
package dev.holdfast.server.rest;

import org.jspecify.annotations.NullMarked;
