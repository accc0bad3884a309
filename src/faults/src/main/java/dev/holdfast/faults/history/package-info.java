/**
 * What a run records. Times are {@link System#nanoTime()}, which all processes of one machine share, so no verdict rests
 * on a clock of the system under test.
 */
@NullMarked
package dev.holdfast.faults.history;

import org.jspecify.annotations.NullMarked;
