/** Bugs that are put into a scratch copy of the service, to show that the harness finds them. */
@NullMarked
package dev.holdfast.faults.planted;

import org.jspecify.annotations.NullMarked;
