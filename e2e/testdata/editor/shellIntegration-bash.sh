#!/bin/bash
# Behaves as VS Code's script does where agentsh meets it, under the same names.
# shellcheck disable=SC2034
VSCODE_SHELL_INTEGRATION=1
# shellcheck source=/dev/null
. ~/.bashrc

# Only the first element of an array is taken over.
__vsc_original_prompt_command=$PROMPT_COMMAND
PROMPT_COMMAND=__vsc_prompt_cmd_original
__vsc_prompt_cmd_original() {
	local code=$?
	eval "$__vsc_original_prompt_command"
	printf '\e]633;D;%d\a' "$code"
	if [[ $PS1 != "$__vsc_custom_PS1" ]]; then
		__vsc_original_PS1=$PS1
		__vsc_custom_PS1='\[\e]633;A\a\]'$PS1'\[\e]633;B\a\]'
		PS1=$__vsc_custom_PS1
	fi
	editor_waiting=yes
}
# Whatever runs first after the prompt function counts as a typed command.
trap '[[ -z $editor_waiting ]] || { editor_waiting=; printf "\e]633;C\a"; }' DEBUG
