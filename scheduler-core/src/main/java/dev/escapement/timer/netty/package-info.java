/** The timer behind Netty's {@code Timer} interface. It needs {@code io.netty:netty-common}. */
@NullMarked
package dev.escapement.timer.netty;

import org.jspecify.annotations.NullMarked;
