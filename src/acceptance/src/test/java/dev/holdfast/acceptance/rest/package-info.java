/** The REST API and the SQL that goes with it, as a user with curl and psql sees them. */
@NullMarked
package dev.holdfast.acceptance.rest;

import org.jspecify.annotations.NullMarked;
