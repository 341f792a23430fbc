package dev.escapement.timer;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Finds variable handles without a checked exception. */
final class Handles {
    private Handles() {}

    /** A handle on a field of the class that made the lookup. */
    static VarHandle find(MethodHandles.Lookup lookup, String field, Class<?> type) {
        try {
            return lookup.findVarHandle(lookup.lookupClass(), field, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("No field " + field + " in " + lookup.lookupClass(), e);
        }
    }
}
