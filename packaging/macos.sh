#!/bin/bash
# On macOS, packs the plugin that the macos preset built into build/dist, with the libraries that it has from Homebrew.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/packing.bash"

root=$work/archive
mkdir -p "$root/completions" "$out"
cp build/bin/kubectl{-,_complete-}appset LICENSE "$root"
cp plugin/completion/scripts/{*.bash,*.fish,_*} "$root/completions"
strip -x "$root/kubectl-appset"
dylibbundler --bundle-deps --create-dir --fix-file "$root/kubectl-appset" --dest-dir "$root/libexec" \
  --install-path @executable_path/libexec/

{
  echo "AppSet Guard holds, or comes with, these unmodified libraries."
  for folder in build/_deps/{cctz,dtl,fmt,re2}-src \
    "$(brew --prefix)"/opt/{cli11,jq,libyaml,oniguruma,openssl@3,pcre2,rapidjson,utf8proc}/; do
    printf '\n======== %s ========\n\n' "$(basename "$folder" -src)"
    find "$folder" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' \) -exec cat {} + | grep ''
  done
  printf '\n======== lua ========\n\n'
  sed -n '/^\* Copyright/,$p' build/_deps/lua-src/src/lua.h
} >"$root/THIRD-PARTY-LICENSES"

(cd "$root" && COPYFILE_DISABLE=1 tar -czf "$out/$(archive_for darwin "$(uname -m | sed s/x86_64/amd64/)")" -- *)
