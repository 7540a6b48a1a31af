# Stands in for startup.sh while a shell has read no rc file. The hook calls these from later blocks.

function __agentsh_start {
	if [[ $1 == agentsh-top ]]; then
		__agentsh_ask rc
		return 0
	fi
	__agentsh_apply
	! __agentsh_has __agentsh_no_input || __agentsh_no_input
}

# The file that has just ended may have set what the command's input depends on.
function __agentsh_close {
	__agentsh_apply
	__agentsh_settle
	! __agentsh_has __agentsh_no_input || __agentsh_no_input
}
