/** The EJBs, and the group commit behind them. The tables are the truth; what is in memory only makes things prompt. */
@NullMarked
package dev.holdfast.server.service;

import org.jspecify.annotations.NullMarked;
