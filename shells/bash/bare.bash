# All that a bash needs, beside core.sh, while it has no alias, function or option to mend.
# The hook calls the first two, if the command goes on to source it.

function __agentsh_start {
	if [[ $1 == agentsh-top ]]; then __agentsh_ask rc; else __agentsh_ask files; fi
}

function __agentsh_close {
	__agentsh_ask files
}

function __agentsh_undo {
	builtin unset -v __agentsh_state
}

__agentsh_state="agent $$"
builtin export AGENTSH_SHELL_PID="$$"
((!@CHECKS_HASH@)) || builtin shopt -s checkhash
