# The plain prompt of an agent's interactive bash.

# Sets PS1, PS2 and PS0, keeping the marks by which a terminal finds the prompt.
# VS Code adds its own marks afterwards.
function __agentsh_prompt_show {
	local start='' end=''
	__agentsh_ps1=@PROMPT@
	if [[ ${PS1-} == *']133;A'* ]]; then start='\[\e]133;A\a\]'; fi
	if [[ ${PS1-} == *']133;B'* ]]; then end='\[\e]133;B\a\]'; fi
	if ((@PROMPT_IS_LITERAL@)); then
		PS1=$start$__agentsh_ps1$end
	else
		builtin shopt -s promptvars
		PS1=$start'${__agentsh_ps1}'$end
	fi
	__agentsh_shown=$PS1
	PS2='> '
	if [[ ${PS0-} == *']133;C'* ]]; then PS0='\e]133;C\a'; else PS0=; fi
}

# Saves what the rc file has set so far, and replaces it.
function __agentsh_prompt_close {
	[[ $- == *i* ]] || return 0
	local line own=${PS1-} setting
	[[ $own != "${__vsc_custom_PS1-}" ]] || own=${__vsc_original_PS1-$own}
	if [[ $own != "${__agentsh_shown-}" ]]; then
		builtin printf -v line 'PS1=%q PS2=%q PS0=%q\n' "$own" "${PS2-}" "${PS0-}"
		__agentsh_saved+=$line
	fi
	# Debian's and Fedora's prompts print the window's title from PROMPT_COMMAND.
	if [[ ${PROMPT_COMMAND-} == *']'[012]';'* ]]; then
		__agentsh_titled=$PROMPT_COMMAND
		PROMPT_COMMAND='{ __agentsh_quietly; } 2>/dev/null'
	fi
	# The first bind starts readline. bash 3 leaves an escape sequence in stderr's buffer
	# then, for every subshell to print; an error message flushes it.
	{ builtin bind -v && builtin type ''; } >/dev/null 2>&1 || builtin true
	# Completion goes because a tab in a typed here-document must stay a tab.
	line=$(builtin bind -v 2>/dev/null)
	for setting in enable-bracketed-paste=off enable-meta-key=off show-mode-in-prompt=off disable-completion=on; do
		if [[ $line == *"set ${setting%=*} o"* && $line != *"set ${setting/=/ }"* ]]; then
			builtin bind "set ${setting/=/ }"
			[[ $setting == *=on ]] && own=off || own=on
			__agentsh_saved+="builtin bind 'set ${setting%=*} $own'"$'\n'
		fi
	done
	__agentsh_prompt_show
}

function __agentsh_quietly {
	if [[ ${__agentsh_state-} == "agent $$" ]]; then
		builtin eval "$__agentsh_titled" >/dev/null
	else
		builtin eval "$__agentsh_titled"
	fi
}

function __agentsh_prompt_undo {
	builtin unset -v __agentsh_shown
}
