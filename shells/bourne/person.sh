# A person's shell. These lines run under the user's aliases, hence \builtin.
[[ ${__agentsh_state-} != "agent $$" ]] || __agentsh_undo
# The pid keeps the state from passing to a child under `set -a`.
__agentsh_state="person $$"
\builtin export AGENT_DETECTED=false
\builtin unset -v AGENTSH_AGENT
