/** What is done to the cluster and its clients, and when. */
@NullMarked
package dev.holdfast.faults.fault;

import org.jspecify.annotations.NullMarked;
