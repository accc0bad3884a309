/** The JSON shapes, limits and error codes of the REST API, shared by the server and its clients. */
@NullMarked
package dev.holdfast.protocol;

import org.jspecify.annotations.NullMarked;
