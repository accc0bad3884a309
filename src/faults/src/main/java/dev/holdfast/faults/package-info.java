/** The fault harness's commands. {@code docs/fault-testing.md} describes the method. */
@NullMarked
package dev.holdfast.faults;

import org.jspecify.annotations.NullMarked;
