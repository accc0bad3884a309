/** Holdfast and its peers, each on loopback with durable settings, and the drivers that use them. */
@NullMarked
package dev.holdfast.bench.systems;

import org.jspecify.annotations.NullMarked;
