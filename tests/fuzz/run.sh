#!/bin/bash
# run.sh PROGRAM [LIBFUZZER FLAG...]: runs a fuzzer from its seeds. If CORPUS names a folder, it also starts
# from what is there and keeps what it finds there. An input that fails is saved beside PROGRAM.
set -euo pipefail
program=$(realpath "$1")
name=$(basename "$program" _fuzzer)
shift
cd "$(dirname "$0")/../.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
corpus=${CORPUS:-$scratch}
mkdir -p "$corpus"

# Seeds are the files of seeds/NAME/, or the lines of seeds/NAME.txt.
if [ -d "tests/fuzz/seeds/$name" ]; then
  seeds=("tests/fuzz/seeds/$name")
else
  awk -v to="$corpus/seed-" '{ printf "%s", $0 >(to NR); close(to NR) }' "tests/fuzz/seeds/$name.txt"
  seeds=()
fi
case $name in
  document) longest=1024 seeds+=(examples) ;;
  review) longest=8192 seeds+=(tests/webhook/reviews) ;;
  kubeconfig) longest=2048 ;;
  *) longest=512 ;;
esac

"$program" -dict="tests/fuzz/dictionaries/$name.dict" -max_len="$longest" -timeout=60 -malloc_limit_mb=128 \
  -artifact_prefix="$program-" -print_final_stats=1 -print_funcs=0 "$@" "$corpus" "${seeds[@]}"
