# Completes kubectl-appset in bash.
# shellcheck shell=bash

_kubectl_appset() {
  local line=${COMP_LINE:0:COMP_POINT} words reply typed candidate
  # COMP_WORDS is also split at = and :, which flags and context names hold.
  # shellcheck disable=SC2162 # A backslash joins words here, as it does in the shell.
  read -a words <<<"$line"
  [[ $line != *[^\\]' ' ]] || words+=("")
  typed=${words[${#words[@]} - 1]}
  typed=${typed#--*=}
  words=("${words[@]/#\~\//$HOME/}")

  COMPREPLY=()
  reply=$("${words[0]}" __complete "${words[@]:1}" 2>/dev/null </dev/null) || return 0
  while IFS=$'\t' read -r candidate _; do
    case $candidate in
      :0) compopt -o default ;;
      :16) compopt -o dirnames ;;
      :4) ;;
      *)
        # Bash replaces only $2, the end of the word.
        printf -v candidate %q "${candidate#"${typed%"$2"}"}"
        COMPREPLY+=("$candidate")
        ;;
    esac
  done <<<"$reply"
}

complete -F _kubectl_appset kubectl-appset
