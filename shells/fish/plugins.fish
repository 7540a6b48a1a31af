# The end of a person's script: detection by shell functions, and automatic updates.
# Both keep the interface of the agent-terminal-detection plugin.

function agent_terminal_detection_autoupdate
    AGENT_TD_AUTO_UPDATE="$AGENT_TD_AUTO_UPDATE" @BINARY@ update --if-allowed
end

# The last word on a person: the user's AGENT_DETECT_FUNCS, then the marker
# files of older Copilot builds. A hit is exported, so that the binary agrees.
function __agentsh_plugins
    if not set -q __agentsh_sourced
        set -g __agentsh_sourced
        for file in @PLUGINS@
            test -f $file && builtin source $file
        end
    end
    for detect in $AGENT_DETECT_FUNCS
        if functions -q -- $detect && $detect
            set -gx AI_AGENT (string replace -r '^.*?detect_' '' -- $detect)
            return 0
        end
    end
    set -l folder /tmp
    test -n "$TMPDIR" && set folder $TMPDIR
    set -l pids $fish_pid
    # fish has no $PPID. Without /proc it takes a process, so only if there is a marker at all.
    if test -r /proc/$fish_pid/stat
        set -a pids (string replace -r '.*\) . (\d+) .*' '$1' </proc/$fish_pid/stat)
    else if count $folder/.vscode_*agent_* >/dev/null
        set -a pids (command ps -o ppid= -p $fish_pid | string trim)
    end
    for file in $folder/.vscode_{copilot_agent,agent}_$pids
        # -f keeps a FIFO or a device from hanging the shell.
        if test -f $file -a -O $file -a -r $file && command head -c 65536 <$file | string match -q '*"isAgentSession":true*'
            set -gx AI_AGENT copilot-vscode
            return 0
        end
    end
    return 1
end
if test @ASK_PLUGINS@ = 1 && __agentsh_plugins
    @BINARY@ init fish --after-plugins --pid=$fish_pid | builtin source
end
functions -e __agentsh_plugins

# Only a user who has opted in pays for a process. The settings need not be
# exported, and at the top of an rc file they are yet to come.
if status is-interactive && test @AUTO_UPDATE@"$AGENT_TD_AUTO_UPDATE_ON_START" != 0 -a "$argv" != agentsh-top -a "$__agentsh_state" = person && not set -q __agentsh_checked
    set -g __agentsh_checked
    AGENT_TD_AUTO_UPDATE="$AGENT_TD_AUTO_UPDATE" AGENT_TD_AUTO_UPDATE_ON_START="$AGENT_TD_AUTO_UPDATE_ON_START" \
        AGENT_TD_AUTO_UPDATE_INTERVAL_DAYS="$AGENT_TD_AUTO_UPDATE_INTERVAL_DAYS" @BINARY@ update --at-start
end
true
