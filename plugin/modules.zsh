# Loads the modules for AGENT_DETECT_FUNCS that the user keeps in the plugin's own agents folder.
function {
  \builtin emulate -L zsh
  \builtin local module
  for module in $__agentsh_root/agents/*.sh(N-.); do \builtin source $module; done
} || \builtin true
