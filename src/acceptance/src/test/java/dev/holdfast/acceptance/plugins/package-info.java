/** Policies that the shared node loads from a jar. */
@NullMarked
package dev.holdfast.acceptance.plugins;

import org.jspecify.annotations.NullMarked;
