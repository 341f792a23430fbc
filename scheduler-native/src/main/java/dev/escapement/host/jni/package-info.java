/** The native library's methods and its loading. Not exported; it is public only for this project's benchmarks. */
@NullMarked
package dev.escapement.host.jni;

import org.jspecify.annotations.NullMarked;
