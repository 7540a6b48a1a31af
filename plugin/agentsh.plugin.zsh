# agentsh for oh-my-zsh, antidote, zinit and a plain `source`. It goes through
# the hook, so that a person's shell starts no process.

# %x is the surer way to find this file, but it makes zsh load the terminal's description.
function {
  \builtin emulate -L zsh
  # The hook, if only the user can write it.
  \builtin typeset -g __agentsh_root=$1 __agentsh_hook=${XDG_STATE_HOME:-$HOME/.local/state}/agentsh/hook.zsh
  \builtin set -- $__agentsh_hook(N-.U^IW)
  __agentsh_hook=$1
  # A checkout's own build comes last on PATH, for `agentsh explain` and the like.
  [[ ! -x $__agentsh_root/bin/agentsh || :$PATH: == *:$__agentsh_root/bin:* ]] || PATH+=:$__agentsh_root/bin
} "${${${0:#$ZSH_ARGZERO}:-${(%):-%x}}:A:h:h}"

[[ ! -d $__agentsh_root/agents ]] || \builtin source "$__agentsh_root/plugin/modules.zsh"
[[ -z $__agentsh_hook ]] || \builtin source "$__agentsh_hook" agentsh-plugin
[[ ${__agentsh_state-} == *" $$" ]] || \builtin source "$__agentsh_root/plugin/first-run.zsh"
\builtin unset __agentsh_root __agentsh_hook
