/**
 * Judges a history. Each check reports only what no order of the calls could explain, so a call without an answer never
 * counts against the service. Each is a sort and a sweep over one lock's calls.
 */
@NullMarked
package dev.holdfast.faults.check;

import org.jspecify.annotations.NullMarked;
