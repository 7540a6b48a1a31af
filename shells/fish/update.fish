function agent_terminal_detection_autoupdate
    AGENT_TD_AUTO_UPDATE="$AGENT_TD_AUTO_UPDATE" @BINARY@ update --if-allowed
end
# Only a user who has opted in pays for a process. The settings need not be exported.
if status is-interactive && test -n @AUTO_UPDATE@"$AGENT_TD_AUTO_UPDATE_ON_START" -a "$__agentsh_state" = person && not set -q __agentsh_checked
    set -g __agentsh_checked
    AGENT_TD_AUTO_UPDATE="$AGENT_TD_AUTO_UPDATE" AGENT_TD_AUTO_UPDATE_ON_START="$AGENT_TD_AUTO_UPDATE_ON_START" \
        AGENT_TD_AUTO_UPDATE_INTERVAL_DAYS="$AGENT_TD_AUTO_UPDATE_INTERVAL_DAYS" @BINARY@ update --at-start
end
