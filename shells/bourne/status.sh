# Ends a script with the $? that it began with; under `set -e` that would end the shell.
function __agentsh_return {
	\builtin unset -f __agentsh_return
	\builtin unset -v __agentsh_status
	[[ $- == *e* ]] || \builtin return "$1"
}
__agentsh_return "${__agentsh_status:-0}"
