# The cure for a line that was written for a script, and is typed at bash's prompt.

# bash hides the ERR trap from functions. So this only takes a note, for the trap that has taken the line.
function __agentsh_catch_errexit {
	__agentsh_errexit=wanted
}

# $1 is the user's own trap, if any. $2 is $_, which so keeps its value.
function __agentsh_trap_errexit {
	__agentsh_errexit=
	[[ -z $1 ]] || return 0
	__agentsh_errexit=$-
	builtin set -E
	# Too many arguments make a builtin drop the whole line. That leaves $? as it is, unless it is 0.
	builtin trap '{ __agentsh_survives || builtin shift 1 2; } 2>/dev/null' ERR
}

# Fails as the last command did, if that is about to end this shell.
function __agentsh_survives {
	local code=$?
	[[ $- == *e* && $BASH_SUBSHELL == 0 ]] || return 0
	builtin set +e
	return "$code"
}

function __agentsh_free_errexit {
	if [[ $(builtin trap -p ERR) == *__agentsh_survives* ]]; then
		builtin trap - ERR
		[[ $__agentsh_errexit == *E* ]] || builtin set +E
	fi
	__agentsh_errexit=
}
