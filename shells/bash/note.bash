# When a person's bash notes its PATH: at the closing block of the first startup file. If lines follow that, as
# installers leave them, it does so again before the first prompt. That takes a slot of its own in PROMPT_COMMAND,
# which bash has since 5.1. The variable's text is never touched, since other lines edit and export it.

function __agentsh_files_are_newer {
	[[ @RC_FILE@ -nt @NOTE@ || ${HOME-}/.bash_profile -nt @NOTE@ || ${HOME-}/.profile -nt @NOTE@ ]]
}

# $1 is the file whose closing block is running. On a yes, __agentsh_attributes has those of PROMPT_COMMAND.
function __agentsh_may_await_prompt {
	\builtin local __agentsh_text=''
	[[ -n $__agentsh_noter ]] || \builtin return 1
	((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)) || \builtin return 1
	IFS= \builtin read -r -d '' __agentsh_text <"$1" || \builtin true
	[[ $__agentsh_text != *'agentsh end <<<'$'\n' ]] || \builtin return 1
	# bash-preexec and VS Code take whatever runs after their own function for a typed command.
	[[ -z ${VSCODE_INJECTION-}${VSCODE_SHELL_INTEGRATION-} ]] || \builtin return 1
	[[ -z ${bash_preexec_imported-}${__bp_imported-} ]] || \builtin return 1
	# A line below may load bash-preexec, or keep the variable from being put back.
	[[ $__agentsh_text != *'agentsh end <<<'*preexec* ]] || \builtin return 1
	[[ $__agentsh_text != *'agentsh end <<<'*readonly\ PROMPT_COMMAND* ]] || \builtin return 1
	\builtin local -
	\builtin set +u
	__agentsh_attributes=${PROMPT_COMMAND[*]@a}
	# bash does not export an array, and the slot would make it one.
	[[ $__agentsh_attributes != *[rx]* && -z ${PROMPT_COMMAND[999]} ]]
} 2>/dev/null

# Fails if the call has to stay. The slot has made the variable an array, and a later line may have exported it.
function __agentsh_leave_prompt {
	\builtin local - __agentsh_it __agentsh_now __agentsh_others
	\builtin set +ua
	__agentsh_now=${PROMPT_COMMAND[*]@a}
	[[ $__agentsh_now != *r* ]] || \builtin return 1
	__agentsh_others=()
	for __agentsh_it in "${PROMPT_COMMAND[@]}"; do
		[[ $__agentsh_it == $'\n'__agentsh_at_prompt ]] || __agentsh_others+=("$__agentsh_it")
	done
	if [[ $__agentsh_attributes == *a* || ${#__agentsh_others[@]} -gt 1 ]]; then
		PROMPT_COMMAND=("${__agentsh_others[@]}")
	else
		\builtin unset -v PROMPT_COMMAND
		((${#__agentsh_others[@]} == 0)) || PROMPT_COMMAND=${__agentsh_others[0]}
		[[ $__agentsh_now != *x* ]] || \builtin export PROMPT_COMMAND
	fi
	# A line may have joined the slots into one.
	[[ ${PROMPT_COMMAND[*]-} != *__agentsh_at_prompt* ]]
}

if [[ ${1-} == agentsh-top && -z ${__agentsh_depth-} ]]; then
	__agentsh_depth=${#BASH_SOURCE[@]}
	__agentsh_begin_note
fi
# The rc file may return before its closing block.
if [[ ${1-} == agentsh-end || ${BASH_SOURCE[1]-} == */.bashrc ]]; then
	\builtin export AGENTSH_RC_DONE=1
fi
if [[ ${1-} == agentsh-end && ${__agentsh_depth-} == "${#BASH_SOURCE[@]}" ]]; then
	\builtin unset -v __agentsh_depth
	__agentsh_note
	if __agentsh_may_await_prompt "${BASH_SOURCE[1]}"; then
		function __agentsh_at_prompt {
			[[ -n ${__agentsh_attributes+set} ]] || \builtin return 0
			__agentsh_note
			__agentsh_end_note
			! __agentsh_leave_prompt || \builtin unset -f __agentsh_at_prompt
			\builtin unset -f __agentsh_leave_prompt
			\builtin unset -v __agentsh_attributes
		} 2>/dev/null
		__agentsh_noted=$$
		# Should a line join the slots, the newline keeps the call from becoming an argument.
		PROMPT_COMMAND[999]=$'\n'__agentsh_at_prompt
	else
		__agentsh_end_note
		\builtin unset -f __agentsh_leave_prompt
		\builtin unset -v __agentsh_attributes
	fi
	\builtin unset -f __agentsh_may_await_prompt
fi
