# When a person's zsh notes its PATH: at the closing block of .zshrc, and again before its first prompt, since
# installers add their lines below that block. One of those may replace precmd_functions, and the first note then stays.

function __agentsh_files_are_newer {
	[[ @RC_FILE@ -nt @NOTE@ || ${ZDOTDIR:-$HOME}/.zshenv -nt @NOTE@ || ${ZDOTDIR:-$HOME}/.zprofile -nt @NOTE@ ]]
}

# $1 tells which block is running. Only an interactive shell pays for the module behind funcfiletrace.
function {
	\builtin emulate -L zsh
	\builtin local __agentsh_in_rc=${(M)${funcfiletrace[2]%:*}:#*/.zshrc}
	if [[ $1 == agentsh-top && -z ${__agentsh_noter+set} ]]; then __agentsh_begin_note; fi
	# The rc file may return before its closing block.
	if [[ -n $__agentsh_in_rc || $1 == agentsh-plugin ]]; then \builtin export AGENTSH_RC_DONE=1; fi
	[[ $1 != agentsh-top ]] || \builtin return 0
	if [[ -z ${__agentsh_noter-} ]]; then
		[[ $1 == agentsh-end && -z $__agentsh_in_rc ]] || __agentsh_end_note
		\builtin return 0
	fi
	if [[ $1 == agentsh-end && -n $__agentsh_in_rc ]]; then
		__agentsh_note
		\builtin typeset -g __agentsh_noted=$$
	fi
	function __agentsh_at_prompt {
		{
			\builtin emulate -L zsh
			precmd_functions=(${precmd_functions:#__agentsh_at_prompt})
			[[ $__agentsh_state != "person $$" ]] || \builtin export AGENTSH_RC_DONE=1
			__agentsh_note
			__agentsh_end_note
			\builtin unset -f __agentsh_at_prompt
		} 2>/dev/null
	}
	\builtin typeset -ga precmd_functions
	precmd_functions=(__agentsh_at_prompt ${precmd_functions:#__agentsh_at_prompt})
} "${1-}"
