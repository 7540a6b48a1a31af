if status is-interactive && not set -q __agentsh_warned
    printf '%s\n' @MESSAGE@ >&2
    set -g __agentsh_warned
end
