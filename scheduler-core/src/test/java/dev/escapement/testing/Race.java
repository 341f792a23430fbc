package dev.escapement.testing;

import java.util.function.BooleanSupplier;

/** Two things done at once on fresh objects, and what must hold afterwards. A model checker and a stress test share it. */
public record Race(Runnable first, Runnable second, BooleanSupplier holds) {}
