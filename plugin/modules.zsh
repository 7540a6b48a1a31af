# Loads the modules for AGENT_DETECT_FUNCS that the user keeps in the agents folder of the checkout, $1.
function {
  \builtin emulate -L zsh
  \builtin local module
  for module in $1/agents/*.sh(N-.); do \builtin source $module; done
} "$1" || \builtin true
