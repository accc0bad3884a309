/** PostgreSQL: entities, statements and connections. Only this package knows how a line is split over tables. */
@NullMarked
package dev.holdfast.server.store;

import org.jspecify.annotations.NullMarked;
