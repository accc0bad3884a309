/** The system under test: nodes, a replicated database, and a network between them that can be broken. */
@NullMarked
package dev.holdfast.faults.cluster;

import org.jspecify.annotations.NullMarked;
