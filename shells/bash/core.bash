# What bourne/core.sh needs of bash.

function __agentsh_installed {
	builtin type -P -- "$1" >/dev/null
}
