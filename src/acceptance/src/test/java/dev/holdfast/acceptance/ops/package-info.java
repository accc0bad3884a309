/** What operators and DBAs use: views, roles, history, metrics, health, OpenAPI and the console. */
@NullMarked
package dev.holdfast.acceptance.ops;

import org.jspecify.annotations.NullMarked;
