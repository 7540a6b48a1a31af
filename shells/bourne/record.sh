# For the shell that Claude Code records as its snapshot. That holds functions, but for those whose
# names start with one _, and no variables. What the functions need goes inside one of them, __agentsh_helpers.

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

# Whether the plain variable $1, with the declaration $2, goes into the snapshot, which is a file.
function __agentsh_may_record {
	local secret_name=@SECRET_NAMES@ secret_value=@SECRET_VALUES@ shells=@SHELLS_NAMES@ MATCH MBEGIN MEND match mbegin mend
	((@RECORDS_VARIABLES@)) && [[ ! $1 =~ $secret_name && ! $1 =~ $shells ]] || return 1
	# A path may hold a hash, as those of Nix do.
	[[ ${2#*=} == /* || ${2#*=} == [\"\']/* || ! ${2#*=} =~ $secret_value ]]
}
