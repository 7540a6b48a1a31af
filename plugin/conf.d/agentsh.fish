# agentsh for fisher, which copies this file into conf.d. It goes through the
# hook when there is one, so that a person's shell starts no process.
set -l state $HOME/.local/state
test -n "$XDG_STATE_HOME" && set state $XDG_STATE_HOME
test -f $state/agentsh/hook.fish -a -O $state/agentsh/hook.fish && source $state/agentsh/hook.fish agentsh-conf

if status is-interactive && not set -q __agentsh_state
    for binary in (status dirname)/../../bin/agentsh (command -sa agentsh) $HOME/.local/bin/agentsh
        test -x $binary || continue
        # An unrelated program has the same name, and its output must not be run.
        set -l script ($binary init fish 2>/dev/null </dev/null | string collect)
        if string match -q '*AGENT_DETECTED *' -- $script
            printf '%s\n' $script | source
            return 0
        end
    end
    echo 'agentsh: the binary is missing. Run install.sh in its repository, which needs Go, or install an agentsh package.' >&2
end
