# A person's terminal notes PATH as it was before and after the startup files, for agents that are started
# from the desktop. Package toolpath describes the note. The shell's own part, which follows, chooses the moments.
#
# __agentsh_noter is "outer" in a terminal's first shell, which writes the note. It is "inner" in a shell that may
# have inherited a person's own choices, and only adds to the note. It is empty in one that has nothing to note.
#
# While the files run, AGENTSH_PATH_BEFORE holds the shell's id and first PATH, since they may end in `exec tmux`.

if [[ $- == *i* && ${__agentsh_noted-} != "$$" ]]; then
	function __agentsh_begin_note {
		\builtin local __agentsh_handed="${AGENTSH_PATH_BEFORE-}"
		@DECLARE@__agentsh_noter=outer __agentsh_path_before="${PATH-}"
		\builtin local __agentsh_is_heir=''
		# A startup file has become this shell, or its tmux. A later pane has the PATH of whoever asked for it.
		[[ $__agentsh_handed != "$$":* && ${TMUX_PANE-} != %0 ]] || __agentsh_is_heir=yes
		if [[ -n ${BASH_EXECUTION_STRING+c}${ZSH_EXECUTION_STRING+c} || ! -t 0 ]]; then
			__agentsh_noter=
		elif [[ -n $__agentsh_handed && -n $__agentsh_is_heir && -z ${VIRTUAL_ENV-} ]]; then
			__agentsh_path_before=${__agentsh_handed#*:}
		elif [[ -n ${AGENTSH_RC_DONE-}${__agentsh_handed:+${TMUX_PANE-}} ]]; then
			__agentsh_noter=
			if [[ ! -e @NOTE@ ]] || __agentsh_files_are_newer; then __agentsh_noter=inner; fi
		fi
		\builtin unset -v AGENTSH_PATH_BEFORE
		[[ $__agentsh_noter != outer ]] || \builtin export AGENTSH_PATH_BEFORE="$$:$__agentsh_path_before"
	}

	# Fails if the note is to stay as it is. $1 is set once the lines below the closing block have run.
	function __agentsh_note_is_due {
		\builtin local __agentsh_was_in='' __agentsh_was_before='' __agentsh_was_closed='' __agentsh_was_after=''
		{
			IFS= \builtin read -r -d '' __agentsh_was_in
			IFS= \builtin read -r -d '' __agentsh_was_before
			IFS= \builtin read -r -d '' __agentsh_was_closed
			IFS= \builtin read -r -d '' __agentsh_was_after
		} <@NOTE@ || \builtin return 0
		# Only an inner shell has written so far.
		[[ -n $__agentsh_was_closed ]] || \builtin return 0
		if __agentsh_files_are_newer; then \builtin return 0; fi
		# In a project, the files may choose its versions of the tools. So a note from HOME is the better one.
		if [[ $__agentsh_was_in == "${HOME-}" && $PWD != "${HOME-}" ]]; then \builtin return 1; fi
		if [[ $__agentsh_was_in != "${HOME-}" && $PWD == "${HOME-}" ]]; then \builtin return 0; fi
		[[ $__agentsh_was_before == "$__agentsh_path_before" ]] || \builtin return 0
		[[ $__agentsh_was_closed == "$__agentsh_path_closed" ]] || \builtin return 0
		[[ -n $1 && $__agentsh_was_after != "${PATH-}" ]]
	}

	# Runs at the closing block, and may run again before the first prompt.
	function __agentsh_note {
		\builtin local __agentsh_is_again="${__agentsh_path_closed+yes}"
		\builtin unset -v AGENTSH_PATH_BEFORE
		@DECLARE@__agentsh_path_closed="${__agentsh_path_closed-${PATH-}}"
		[[ -n ${__agentsh_noter-} ]] || \builtin return 0
		[[ $__agentsh_state == "person $$" ]] || \builtin return 0
		# direnv may have loaded a project by now.
		[[ -z ${DIRENV_DIR-} ]] || \builtin return 0
		[[ -f @NOTE@ || ! -e @NOTE@ ]] || \builtin return 0
		if [[ $__agentsh_noter == inner ]]; then
			[[ ${PATH-} != "$__agentsh_path_before" ]] || \builtin return 0
			\builtin printf '%s\0' "$PWD" "$__agentsh_path_before" '' "${PATH-}" >>@NOTE@ || \builtin true
		elif __agentsh_note_is_due "$__agentsh_is_again"; then
			\builtin printf '%s\0' "$PWD" "$__agentsh_path_before" "$__agentsh_path_closed" "${PATH-}" >|@NOTE@ ||
				\builtin true
		fi
	} 2>/dev/null

	# A file that the person sources later is not noted: the same line may go on to choose a version.
	function __agentsh_end_note {
		@DECLARE@__agentsh_noted="$$"
		\builtin unset -v __agentsh_noter __agentsh_path_before __agentsh_path_closed
		\builtin unset -f __agentsh_begin_note __agentsh_note __agentsh_end_note
		\builtin unset -f __agentsh_note_is_due __agentsh_files_are_newer
	}
	@WHEN_TO_NOTE@
fi
