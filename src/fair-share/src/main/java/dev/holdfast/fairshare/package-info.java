/** A policy in a jar of its own, compiled against {@code holdfast-core} alone. */
@NullMarked
package dev.holdfast.fairshare;

import org.jspecify.annotations.NullMarked;
