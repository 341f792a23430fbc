/** Measurements that JMH cannot make: lateness, clocks and jitter. */
@NullMarked
package dev.escapement.lab;

import org.jspecify.annotations.NullMarked;
