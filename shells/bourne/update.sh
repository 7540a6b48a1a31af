# Only a user who has opted in pays for a process. The settings need not be exported.
if [[ $- == *i* && -n @AUTO_UPDATE@${AGENT_TD_AUTO_UPDATE_ON_START-} && $__agentsh_state == "person $$" && ${__agentsh_checked-} != "$$" ]]; then
	__agentsh_checked=$$
	function __agentsh_update {
		\builtin unset -f __agentsh_update
		AGENT_TD_AUTO_UPDATE=${AGENT_TD_AUTO_UPDATE-} AGENT_TD_AUTO_UPDATE_ON_START=${AGENT_TD_AUTO_UPDATE_ON_START-} \
			AGENT_TD_AUTO_UPDATE_INTERVAL_DAYS=${AGENT_TD_AUTO_UPDATE_INTERVAL_DAYS-} @BINARY@ update --at-start || \builtin true
	}
	# powerlevel10k warns about any output while its instant prompt shows.
	if [[ -n ${__p9k_instant_prompt_active-} ]]; then
		preexec_functions+=(__agentsh_update)
	else
		__agentsh_update
	fi
fi
