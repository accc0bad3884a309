/** Who the caller is, and what it may do. */
@NullMarked
package dev.holdfast.server.auth;

import org.jspecify.annotations.NullMarked;
