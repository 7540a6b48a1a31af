# The function that users of the agent-terminal-detection plugin call.
function agent_terminal_detection_autoupdate {
	AGENT_TD_AUTO_UPDATE=${AGENT_TD_AUTO_UPDATE-} @BINARY@ update --if-allowed
}
