# For the shell that Claude Code records as its snapshot. That holds functions, but for those whose
# names start with one _, and no variables. The helpers that the functions call go inside one more, __agentsh_helpers.

# Runs when the startup files are done. A file that the harness sources next has the hook start afresh.
function __agentsh_ready_for_snapshot {
	__agentsh_bundle_helpers
	local name needed=' __agentsh_helpers ' IFS=$' \n'
	! __agentsh_has __agentsh_judge_all || needed+='__agentsh_judged __agentsh_allows __agentsh_has __agentsh_is_builtin '
	builtin unset -v __agentsh_state
	# The shell that replays it gets all the others from the hook.
	for name in agentsh $(__agentsh_list_ours); do
		# A function of the user's that the guard has wrapped has one of our names.
		[[ $needed == *" $name "* || $name == __agentsh_own_* && $name != __agentsh_own_history ]] || builtin unset -f "$name"
	done
}

# Prints the commands that give a shell which replays a snapshot what __agentsh_lend_options needs.
function __agentsh_recall_options {
	builtin printf '@DECLARE_PLAIN@__agentsh_settled=%q __agentsh_functions=%q\n' "${__agentsh_settled-}" "${__agentsh_functions-}"
}

# Prints the command that sets the plain variable $1 to $2 again, if that names an installed program.
# Any other value may be a secret, and the snapshot is a file. So may "postgres", under a name like db_password.
function __agentsh_recall_variable {
	local secret=@SECRET_NAMES@ shells=@SHELLS_NAMES@ MATCH MBEGIN MEND match mbegin mend
	[[ ! $1 =~ $secret && ! $1 =~ $shells ]] || return 0
	[[ $2 == /* || $2 != */* ]] || return 0
	__agentsh_installed "$2" || return 0
	builtin printf '[[ -n ${%s+set} ]] || __agentsh_line_names %s || @DECLARE_PLAIN@%s=%q\n' "$1" "$1" "$1" "$2"
}
