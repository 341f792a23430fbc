#!/bin/sh
# Compiles the library into the classes folder: for this machine, and for aarch64 too if its cross-compiler is there.
# The library is optional, so one that cannot be built is left out with a warning, unless REQUIRED is true.
# Usage: build.sh JAVA_HOME TARGET_DIRECTORY REQUIRED
set -eu
java_home=$1
target=$2
required=$3
sources=$(dirname "$0")

# The loader's own symbols aside, these are all that it may import. Each is in glibc 2.17 and in musl.
allowed='clock_gettime|syscall|__errno_location|__cxa_finalize|__gmon_start__|_ITM_(de)?registerTMCloneTable'

leave_out() {
    if [ "$required" = true ]; then
        echo "The native library is required, but $1." >&2
        exit 1
    fi
    echo "[WARNING] Left out the native library, because $1. The rest works without it."
}

compile() {
    "$compiler" -std=c11 -O2 -Wall -Wextra -Werror -shared -fPIC -fvisibility=hidden -fno-stack-protector \
        -U_FORTIFY_SOURCE -s -Wl,-z,noexecstack,-z,relro,-z,now,--build-id=none \
        -I"$java_home/include" -I"$java_home/include/linux" -I"$target/include" \
        -o "$library" "$sources/jni.c"
}

check_imports() {
    imports=$("$("$compiler" -print-prog-name=objdump)" -T "$library" | grep '\*UND\*') || return 1
    unexpected=$(echo "$imports" | grep -Ev " ($allowed)\$" || true)
    too_new=$(echo "$imports" | grep -E 'GLIBC_2\.(1[89]|[2-9][0-9])' || true)
    if [ -n "$unexpected$too_new" ]; then
        echo "The library imports symbols that are not allowed, or are newer than glibc 2.17: $unexpected $too_new" >&2
        return 1
    fi
}

build() {
    compiler=$1
    library="$target/classes/dev/escapement/host/jni/linux-$2/libescapement.so"
    mkdir -p "$(dirname "$library")"
    if ! { compile && check_imports; }; then
        rm -f "$library"
        leave_out "$compiler could not build it for $2"
    fi
}

machine=$(uname -m)
if ! command -v gcc >/dev/null; then
    leave_out "gcc is not installed"
elif [ "$machine" != x86_64 ] && [ "$machine" != aarch64 ]; then
    leave_out "it does not support $machine"
else
    build gcc "$machine"
fi
if [ "$machine" != aarch64 ] && command -v aarch64-linux-gnu-gcc >/dev/null; then
    build aarch64-linux-gnu-gcc aarch64
fi
