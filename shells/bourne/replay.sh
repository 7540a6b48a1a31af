# Stands in for snapshot.sh in a shell whose line replays the exports of an earlier shell, as Cursor's does.
# Those hold our variables too, and a PATH that the agent may have put other folders in front of.

# Acts once, before the eval of the agent's command. zsh runs no trap between the commands of a list such as
# `load && eval`, so it also acts at the first command after the replay. The harness may replay these
# functions too, which is why they take their values from a variable.
function __agentsh_await_snapshot {
	@DECLARE@__agentsh_own_variables=@OWN_VARIABLES@ __agentsh_evaluation=@EVALUATION@
	builtin trap 'if { __agentsh_is_due "${ZSH_DEBUG_CMD-${BASH_COMMAND-}}"; } 2>/dev/null; then builtin trap - DEBUG; { __agentsh_after_replay; } 2>/dev/null; fi' DEBUG
}

function __agentsh_is_due {
	case ${1#builtin } in
	"eval $__agentsh_evaluation"* | "eval -- $__agentsh_evaluation"*) return 0 ;;
	'export '* | 'typeset '* | 'declare '*) return 1 ;;
	esac
	[[ ${ZSH_EVAL_CONTEXT-} == *:eval:* && $ZSH_EVAL_CONTEXT != *file* && ${AGENTSH_SHELL_PID-} != "$$" ]]
}

function __agentsh_after_replay {
	local detected="${AGENT_DETECTED-}"
	builtin eval "$__agentsh_own_variables"
	builtin export AGENTSH_SHELL_PID="$$"
	builtin unset -v __agentsh_own_variables __agentsh_evaluation
	if [[ $detected != true ]]; then
		# An earlier command has run `agentsh off`, which lasts no longer than that command.
		__agentsh_ask files
	elif [[ ${PATH-} != "${AGENTSH_SHIMS-}":* ]]; then
		__agentsh_ask path
	fi
	return 0
}
