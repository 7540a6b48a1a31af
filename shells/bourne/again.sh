# A later block in a shell that is already an agent's.
if { [[ ${__agentsh_state-} == "agent $$" ]]; } 2>/dev/null; then
	\builtin unset -v __agentsh_name __agentsh_word
	if [[ ${1-} == agentsh-end ]]; then __agentsh_close; else __agentsh_start "${1-}"; fi
	\builtin return 0
fi
