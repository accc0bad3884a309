/**
 * Real parts for tests and benchmarks. A {@link dev.holdfast.testkit.Site} is a database and an issuer of bearer tokens;
 * a {@link dev.holdfast.testkit.Node} runs the built WAR on it; {@link dev.holdfast.testkit.Rest} calls a node, directly
 * or through a {@link dev.holdfast.testkit.TcpProxy}. Everything listens on loopback only.
 */
@NullMarked
package dev.holdfast.testkit;

import org.jspecify.annotations.NullMarked;
