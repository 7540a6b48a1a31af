# eval parses all of its text at once, under the user's aliases and options. So
# the functions come as a string, to be parsed when those are off.
function {
	\builtin emulate -L zsh +o aliases
	\builtin eval '@FUNCTIONS@'
}
__agentsh_start
