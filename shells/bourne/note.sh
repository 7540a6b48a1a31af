# A person's terminal notes PATH as it was before and after the startup files, for agents that are started
# from the desktop; see package toolpath. The shell's own part, which follows, chooses the moment.

if [[ $- == *i* && -z ${AGENTSH_RC_DONE-} ]]; then
	function __agentsh_note {
		\builtin export AGENTSH_RC_DONE=1
		\builtin local __agentsh_was_in='' __agentsh_was_before='' __agentsh_was_after=''
		# direnv may have loaded a project by now.
		[[ -t 0 && -z ${DIRENV_DIR-} && ( -f @NOTE@ || ! -e @NOTE@ ) ]] || \builtin return 0
		{
			IFS= \builtin read -r -d '' __agentsh_was_in
			IFS= \builtin read -r -d '' __agentsh_was_before
			IFS= \builtin read -r -d '' __agentsh_was_after
		} <@NOTE@ || \builtin true
		if [[ $__agentsh_was_before == "$__agentsh_path_before" && $__agentsh_was_after == "${PATH-}" ]]; then
			[[ $PWD == "${HOME-}" && $__agentsh_was_in != "$PWD" ]] || \builtin return 0
		elif [[ $PWD != "${HOME-}" && $__agentsh_was_in == "${HOME-}" ]]; then
			# In a project, the files may choose its versions of the tools. So a note from HOME is the better one.
			[[ @RC_FILE@ -nt @NOTE@ ]] || \builtin return 0
		fi
		\builtin printf '%s\0' "$PWD" "$__agentsh_path_before" "${PATH-}" >|@NOTE@
	} 2>/dev/null
	@WHEN_TO_NOTE@
fi
