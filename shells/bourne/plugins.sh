# The end of a person's script: detection by shell functions, and automatic updates.
# Both keep the interface of the agent-terminal-detection plugin.

function agent_terminal_detection_autoupdate {
	AGENT_TD_AUTO_UPDATE=${AGENT_TD_AUTO_UPDATE-} @BINARY@ update --if-allowed
}

# The last word on a person: the user's AGENT_DETECT_FUNCS, then the marker
# files of older Copilot builds. A hit is exported, so that the binary agrees.
function __agentsh_plugins {
	\builtin local __agentsh_it
	((@ASK_PLUGINS@)) || \builtin return 1
	if [[ ${__agentsh_sourced-} != "$$" ]]; then
		@DECLARE@__agentsh_sourced=$$
		for __agentsh_it in '' @PLUGINS@; do
			[[ ! -f $__agentsh_it ]] || \builtin source "$__agentsh_it"
		done
	fi
	for __agentsh_it in "${AGENT_DETECT_FUNCS[@]}"; do
		if [[ -n $__agentsh_it ]] && \builtin typeset -f -- "$__agentsh_it" >/dev/null && "$__agentsh_it"; then
			\builtin export AI_AGENT="${__agentsh_it#*detect_}"
			\builtin return 0
		fi
	done
	for __agentsh_it in _copilot_agent_$$ _agent_$$ "_copilot_agent_$PPID" "_agent_$PPID"; do
		__agentsh_it=${TMPDIR:-/tmp}/.vscode$__agentsh_it
		# -f keeps a FIFO or a device from hanging the shell.
		if [[ -f $__agentsh_it && -O $__agentsh_it ]] &&
			[[ $(\command head -c 65536 <"$__agentsh_it") == *'"isAgentSession":true'* ]] 2>/dev/null; then
			\builtin export AI_AGENT=copilot-vscode
			\builtin return 0
		fi
	done
	\builtin return 1
}
# Modules are not written for `set -u`.
if [[ $- == *u* ]]; then
	\builtin set +u
	! __agentsh_plugins || __agentsh_state=
	\builtin set -u
elif __agentsh_plugins; then
	__agentsh_state=
fi
\builtin unset -f __agentsh_plugins
[[ -n $__agentsh_state ]] || \builtin eval "$(@BINARY@ init @SHELL@ --after-plugins --pid="$$")"

# Only a user who has opted in pays for a process. The settings need not be
# exported, and at the top of an rc file they are yet to come.
if [[ $- == *i* && @AUTO_UPDATE@${AGENT_TD_AUTO_UPDATE_ON_START-} != 0 && @AT@ != agentsh-top && $__agentsh_state == "person $$" && ${__agentsh_checked-} != "$$" ]]; then
	@DECLARE@__agentsh_checked=$$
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
