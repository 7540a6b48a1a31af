# agentsh for oh-my-zsh, antidote, zinit and a plain `source`. It goes through
# the hook, so that a person's shell starts no process.

function {
  \builtin emulate -L zsh
  \builtin typeset -ga __agentsh_files
  # Modules for AGENT_DETECT_FUNCS that lie beside the plugin; then the hook, if only the user can write it.
  __agentsh_files=($1/agents/*.sh(N-.) ${XDG_STATE_HOME:-$HOME/.local/state}/agentsh/hook.zsh(N-.U^IW))
  # A checkout's own build comes last on PATH, for `agentsh explain` and the like.
  [[ ! -x $1/bin/agentsh || :$PATH: == *:$1/bin:* ]] || PATH+=:$1/bin
} "${${(%):-%x}:A:h:h}"

while (( ${#__agentsh_files[@]} )); do
  \builtin source "${__agentsh_files[@]:0:1}" agentsh-plugin || \builtin true
  \builtin shift __agentsh_files
done
\builtin unset __agentsh_files

[[ ${__agentsh_state-} == *" $$" ]] || \builtin source "${${(%):-%x}:A:h}/first-run.zsh"
