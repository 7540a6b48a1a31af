# What bourne/record.sh needs of bash. The locals have our prefix, so as to hide no variable of the user's.

function __agentsh_list_ours {
	builtin compgen -A function __agentsh_
}

function __agentsh_bundle_helpers {
	local __agentsh_text __agentsh_bundle __agentsh_name __agentsh_before='' IFS=$'\n'
	__agentsh_bundle=$(__agentsh_recall_options)
	__agentsh_text=$(
		for __agentsh_name in $(builtin compgen -A function -X '_[!_]*'); do
			[[ $__agentsh_name == agentsh || $__agentsh_name == __agentsh_* && $__agentsh_name != __agentsh_own_* ]] || builtin typeset -f -- "$__agentsh_name"
		done
	)
	while [[ $__agentsh_bundle != "$__agentsh_before" ]]; do
		__agentsh_before=$__agentsh_bundle
		for __agentsh_name in $(builtin compgen -A function -X '!_[!_]*'); do
			[[ $__agentsh_text$__agentsh_bundle == *"$__agentsh_name"* && $__agentsh_bundle != *$'\n'"$__agentsh_name ()"* ]] || continue
			__agentsh_bundle+=$'\n'$(builtin typeset -f -- "$__agentsh_name")
		done
	done
	__agentsh_bundle+=$'\n'$(__agentsh_recall_variables "$__agentsh_text$__agentsh_bundle")
	builtin eval "function __agentsh_helpers { $__agentsh_bundle"$'\n}' 2>/dev/null
}

# Prints the commands that set each plain variable which the text $1 names, unless it is set by then.
function __agentsh_recall_variables {
	local __agentsh_name __agentsh_line
	for __agentsh_name in $(builtin compgen -v -X '*agentsh*'); do
		[[ $1 == *[!A-Za-z0-9_]"$__agentsh_name"[!A-Za-z0-9_]* ]] || continue
		__agentsh_line=$(builtin declare -p "$__agentsh_name")
		__agentsh_may_record "$__agentsh_name" "$__agentsh_line" || continue
		__agentsh_line=${__agentsh_line#declare }
		[[ ${__agentsh_line%% *} != *[xn]* ]] || continue
		builtin printf 'builtin declare -p %s >/dev/null 2>&1 || __agentsh_line_assigns %s || ' "$__agentsh_name" "$__agentsh_name"
		case ${__agentsh_line%% *} in
		# A table needs its declaration, with a g to make it global. After `builtin`, its list would not parse.
		*A*) builtin printf 'declare %s' "${__agentsh_line/ /g }" ;;
		# bash 3 has no `declare -g`, but an assignment is global.
		*a*)
			builtin eval "__agentsh_list=(\${${__agentsh_name}[@]+\"\${${__agentsh_name}[@]}\"})"
			builtin printf '%s=(' "$__agentsh_name"
			((${#__agentsh_list[@]} == 0)) || builtin printf ' %q' "${__agentsh_list[@]}"
			builtin printf ')'
			;;
		*) builtin printf '%s=%q' "$__agentsh_name" "${!__agentsh_name-}" ;;
		esac
		builtin printf '\n'
	done
}
