/**
 * The lock rules. State, a {@link dev.holdfast.core.Command} and the time go in; new state, an {@link
 * dev.holdfast.core.Outcome} and {@link dev.holdfast.core.Event}s come out. Nothing here does I/O or reads a clock, and
 * nothing is thread-safe: the caller stores the changes, commits, and only then passes outcomes and events on.
 *
 * <p>Times are microseconds since the epoch, by the database's clock. Authors of policies need only {@link
 * dev.holdfast.core.Policy}.
 */
@NullMarked
package dev.holdfast.core;

import org.jspecify.annotations.NullMarked;
