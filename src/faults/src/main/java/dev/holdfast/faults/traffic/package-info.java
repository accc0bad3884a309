/** Callers that use the service and record what it tells them. They judge nothing. */
@NullMarked
package dev.holdfast.faults.traffic;

import org.jspecify.annotations.NullMarked;
