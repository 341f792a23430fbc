/** The JMH benchmarks. */
@NullMarked
package dev.escapement.jmh;

import org.jspecify.annotations.NullMarked;
