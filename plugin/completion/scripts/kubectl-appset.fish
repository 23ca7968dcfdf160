# Completes kubectl-appset in fish.

function __kubectl_appset_complete
    set -l words (commandline -opc | string replace -r '^~/' $HOME/)
    set -l typed (commandline -ct)
    set -l reply ($words[1] __complete $words[2..] "$typed" 2>/dev/null </dev/null); or return
    set -l flag (string match -r -- '^--[^=]*=' "$typed")
    set -l value (string replace -r -- '^--[^=]*=' '' "$typed")
    set -l candidates $reply[..-2]
    switch $reply[-1]
        case :0
            set candidates (__fish_complete_path "$value")
        case :16
            set candidates (__fish_complete_directories "$value")
    end
    string join \n -- "$flag"$candidates
end

complete --command kubectl-appset --no-files --arguments '(__kubectl_appset_complete)'
