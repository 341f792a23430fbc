/** A long mixed load with faults, and a ledger of what became of every timer. */
@NullMarked
package dev.escapement.soak;

import org.jspecify.annotations.NullMarked;
