#!/bin/sh
# Runs the program in build/arm64/bin that has the name of the link to this script.
build=$(dirname "$0")/../..
exec qemu-aarch64-static -L "$build/tools/sysroot-arm64" "$build/arm64/bin/$(basename "$0")" "$@"
