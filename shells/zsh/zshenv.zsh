# Stands in for startup.zsh in a shell that reads only .zshenv, and has something to do after it.

# The file may return before its closing block, or go on after that.
function __agentsh_await_command {
	builtin trap '[[ $ZSH_EVAL_CONTEXT == *file* ]] || { builtin trap - DEBUG; __agentsh_after_files; }' DEBUG
}

function __agentsh_after_files {
	! __agentsh_has __agentsh_arrive || __agentsh_arrive
	((!@REPLAYS@)) || __agentsh_await_snapshot
}
