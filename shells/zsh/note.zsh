# When a person's zsh calls __agentsh_note: before its first prompt, since installers add their lines
# below the closing block. Nothing of this is left afterwards.

function __agentsh_files_are_done {
	\builtin emulate -L zsh
	precmd_functions=(${precmd_functions:#__agentsh_files_are_done})
	[[ $__agentsh_state != "person $$" ]] || __agentsh_note || \builtin true
	\builtin unset -f __agentsh_note __agentsh_files_are_done
	\builtin unset -v __agentsh_path_before
}

if [[ ${1-} == agentsh-top ]]; then
	\builtin typeset -g __agentsh_path_before="${__agentsh_path_before-${PATH-}}"
elif [[ -z ${__agentsh_path_before+set} ]]; then
	# With no top block, nothing tells what the files have added.
	\builtin unset -f __agentsh_note __agentsh_files_are_done
elif [[ -n ${ZSH_EXECUTION_STRING+set} ]]; then
	\builtin export AGENTSH_RC_DONE=1
else
	function {
		\builtin emulate -L zsh
		\builtin typeset -ga precmd_functions
		precmd_functions=(__agentsh_files_are_done ${precmd_functions:#__agentsh_files_are_done})
	}
fi
