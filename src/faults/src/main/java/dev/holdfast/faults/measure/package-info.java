/** Experiments on a running cluster, for figures and for tests. */
@NullMarked
package dev.holdfast.faults.measure;

import org.jspecify.annotations.NullMarked;
