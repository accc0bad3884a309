/**
 * The Arquillian suite. A test class joins it by extending {@link dev.holdfast.acceptance.ServiceTest}, and then runs
 * against the built WAR once on each server.
 */
@NullMarked
package dev.holdfast.acceptance;

import org.jspecify.annotations.NullMarked;
