/** Measurements of Holdfast alone, each with its target. */
@NullMarked
package dev.holdfast.bench.probes;

import org.jspecify.annotations.NullMarked;
