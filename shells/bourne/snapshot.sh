# For a shell that is about to replay Claude Code's snapshot.

# The snapshot defines a find of its own, and ends by setting PATH. This trap acts once after it.
function __agentsh_await_snapshot {
	((@REPLAYS@)) || return 0
	@DECLARE@__agentsh_before_snapshot="${PATH-}"
	builtin trap 'if [[ ${PATH-} != "$AGENTSH_SHIMS":* ]] || __agentsh_has_replayed; then builtin trap - DEBUG; __agentsh_after_snapshot; fi' DEBUG
}

# zsh runs the trap inside the snapshot too.
function __agentsh_has_replayed {
	[[ ${ZSH_EVAL_CONTEXT-} != *file* ]] || __agentsh_judge_find
	[[ ${ZSH_EVAL_CONTEXT-} != *file* ]] && { __agentsh_has find || __agentsh_has __agentsh_helpers; }
}

function __agentsh_after_snapshot {
	if ((@GAINS_FOLDERS@)) && [[ -x @BINARY@ ]]; then
		builtin eval "$(AGENTSH_FIRST_PATH=$__agentsh_before_snapshot @BINARY@ init @SHELL@ --again=replayed --pid="$$")"
	fi
	[[ ${PATH-} == @SHIMS@:* ]] || PATH=@SHIMS@:${PATH-}
	! __agentsh_has __agentsh_helpers || __agentsh_helpers
	__agentsh_lend_options "${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}"
	__agentsh_judge_find
}

# A variable that the line itself names is the line's own, and starts unset as it would without agentsh.
function __agentsh_line_names {
	[[ " ${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-} " == *[!A-Za-z0-9_]"$1"[!A-Za-z0-9_]* ]]
}

function __agentsh_judge_find {
	if __agentsh_has find && [[ ${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-} == *-delete* ]]; then __agentsh_judge find; fi
}
