/** The {@code holdfast-bench} command. */
@NullMarked
package dev.holdfast.bench;

import org.jspecify.annotations.NullMarked;
