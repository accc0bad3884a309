/**
 * The {@code holdfast} command. Results go to standard output; progress and errors go to standard error, an error as
 * one line with one of the codes in {@link dev.holdfast.cli.Exit}.
 */
@NullMarked
package dev.holdfast.cli;

import org.jspecify.annotations.NullMarked;
