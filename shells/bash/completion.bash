# Completions for agentsh. Each row is "COMMAND:WORDS" or "COMMAND --FLAG:VALUES".
_agentsh() {
	local row after word command='' IFS=' '
	local -a table=(
		@TABLE@
	)
	((COMP_CWORD == 1)) || command=${COMP_WORDS[1]}
	COMPREPLY=()
	for after in "$command ${COMP_WORDS[COMP_CWORD - 1]}" "$command"; do
		for row in "${table[@]}"; do
			[[ ${row%%:*} == "$after" ]] || continue
			[[ $row != *+moments* ]] || row="${row/+moments/} $(command agentsh moments 2>/dev/null)"
			for word in ${row#*:}; do
				[[ $word != "${COMP_WORDS[COMP_CWORD]}"* ]] || COMPREPLY+=("$word")
			done
			return 0
		done
	done
}
complete -o default -F _agentsh agentsh
