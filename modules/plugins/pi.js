// @MARK@
import { spawnSync } from "node:child_process";

const [program, ...args] = @COMMAND@;
const reads = new Set(@READS@);
const bashEnv = @BASH_ENV@;

const tell = (name, { toolName, toolCallId, input }, { cwd, sessionManager }) => {
  if (reads.has(toolName)) return;
  const payload = {
    hook_event_name: name,
    session_id: sessionManager.getSessionId(),
    cwd,
    tool_name: toolName,
    tool_use_id: toolCallId,
    // Pi drops the @ that some models put before a path.
    tool_input: { command: input?.command, path: input?.path?.replace?.(/^@/, "") },
  };
  spawnSync(program, args, { input: JSON.stringify(payload), stdio: ["pipe", "ignore", "ignore"], timeout: @TIMEOUT@ });
};

export default (pi) => {
  if (bashEnv && !process.env.BASH_ENV) process.env.BASH_ENV = bashEnv;
  for (const name of @EVENTS@) {
    // An error or a value that left a hook would stop the tool, or change it.
    pi.on(name, (event, context) => {
      try {
        tell(name, event, context);
      } catch {}
    });
  }
};
