#!/bin/bash
# compile-for-macos.sh [SOURCE...]
#
# Compiles the plugin's sources, by default all, for aarch64-macos with zig, which brings macOS's headers and
# libc++. It links nothing. It takes the libraries' headers from the libcxx preset and from Debian.
set -euo pipefail
cd "$(dirname "$0")/.."

out=$PWD/build/macos
built=$PWD/build/libcxx/_deps
export ZIG_GLOBAL_CACHE_DIR=$out/cache ZIG_LOCAL_CACHE_DIR=$out/cache

# /usr/include as a whole would let a source use a header that only Linux has.
rm -rf "$out/include"
mkdir -p "$out/include/openssl"
ln -s /usr/include/{CLI,boost,jq.h,jv.h,pcre2.h,rapidjson,utf8proc.h,yaml.h,zconf.h,zlib.h} "$out/include"
ln -s /usr/include/{.,"$(uname -m)"-linux-gnu}/openssl/* "$out/include/openssl"

compile=(python-zig c++ -target aarch64-macos -std=c++20 -O0 -g0 -fno-sanitize=undefined '-DAPPSET_VERSION="0"'
  -Wall -Wextra -Wno-missing-field-initializers -Werror -I. -Ishared -Ishared/{base,core,io})
for folder in "$out/include" "$built"/{cctz-src/include,dtl-src,fmt-src/include,lua-build,lua-src/src,re2-src}; do
  compile+=(-isystem "$folder")
done

# The headers that most sources read are parsed once.
"${compile[@]}" -w -c -x c++-header build/libcxx/CMakeFiles/core_headers.dir/cmake_pch.hxx -o "$out/core.pch"

sources=("$@")
[ $# -gt 0 ] || mapfile -t sources < <(find shared certs plugin build/libcxx/plugin/{completion,report} -name '*.cpp')
for source in "${sources[@]}"; do mkdir -p "$out/objects/${source%/*}"; done
printf '%s\0' "${sources[@]}" |
  xargs -0 --max-procs "$(nproc)" -I {} "${compile[@]}" -include-pch "$out/core.pch" -c {} -o "$out/objects/{}.o"
echo "compiled ${#sources[@]} sources for aarch64-macos"
