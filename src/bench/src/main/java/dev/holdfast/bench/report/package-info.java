/** Markdown, and the page that holds it. */
@NullMarked
package dev.holdfast.bench.report;

import org.jspecify.annotations.NullMarked;
