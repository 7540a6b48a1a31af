# A person's shell.
test "$__agentsh_state" != agent || __agentsh_undo
set -g __agentsh_state person
set -gx AGENT_DETECTED false
set -e -g AGENTSH_AGENT
