/** Lock workloads, and the closed-loop load generator that puts them on any lock service. */
@NullMarked
package dev.holdfast.workloads;

import org.jspecify.annotations.NullMarked;
