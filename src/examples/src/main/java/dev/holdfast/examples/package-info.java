/** Short programs to read and run. Each finds the service by {@code HOLDFAST_URL} and {@code HOLDFAST_AUTH}. */
@NullMarked
package dev.holdfast.examples;

import org.jspecify.annotations.NullMarked;
