# When a person's bash calls __agentsh_note: at the closing block of the first startup file. Only if
# lines follow that, as installers leave them, does it wait in PROMPT_COMMAND for the first prompt.

function __agentsh_files_are_done {
	\builtin local __agentsh_code=$? __agentsh_call=__agentsh_files_are_done
	[[ -n ${__agentsh_depth-} ]] || \builtin return "$__agentsh_code"
	[[ $__agentsh_state != "person $$" ]] || __agentsh_note || \builtin true
	\builtin unset -f __agentsh_note
	\builtin unset -v __agentsh_path_before __agentsh_depth
	# Where later lines have wrapped the call in other ways, it stays, and does nothing.
	case ${PROMPT_COMMAND-} in
	"$__agentsh_call") \builtin unset -v 'PROMPT_COMMAND[0]' 2>/dev/null || \builtin unset -v PROMPT_COMMAND ;;
	"$__agentsh_call"[\;$'\n']*) PROMPT_COMMAND=${PROMPT_COMMAND#"$__agentsh_call"?} ;;
	*$'\n'"$__agentsh_call"*) PROMPT_COMMAND=${PROMPT_COMMAND/$'\n'"$__agentsh_call"/} ;;
	*\;"$__agentsh_call" | *\;\ "$__agentsh_call") PROMPT_COMMAND=${PROMPT_COMMAND%\;*} ;;
	esac
	[[ $- == *e* ]] || \builtin return "$__agentsh_code"
}

if [[ ${1-} == agentsh-top && -z ${__agentsh_depth-} ]]; then
	__agentsh_path_before=${PATH-} __agentsh_depth=${#BASH_SOURCE[@]}
elif [[ ${1-} == agentsh-end && ${__agentsh_depth-} == "${#BASH_SOURCE[@]}" ]]; then
	IFS= \builtin read -r -d '' __agentsh_text <"${BASH_SOURCE[1]}" || \builtin true
	if [[ -n ${BASH_EXECUTION_STRING+set} ]]; then
		\builtin export AGENTSH_RC_DONE=1
	elif [[ $__agentsh_text == *'agentsh end <<<'$'\n' ]]; then
		__agentsh_files_are_done || \builtin true
		\builtin unset -f __agentsh_files_are_done
	else
		PROMPT_COMMAND=${PROMPT_COMMAND:+$PROMPT_COMMAND$'\n'}__agentsh_files_are_done
	fi
	\builtin unset -v __agentsh_text
fi
