/**
 * What it takes to run Holdfast on one machine: PostgreSQL and Payara Micro as child processes, and an issuer of bearer
 * tokens. {@code holdfast serve}, the tests and the benchmark all start their servers through these classes.
 */
@NullMarked
package dev.holdfast.launcher;

import org.jspecify.annotations.NullMarked;
