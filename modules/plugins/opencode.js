// @MARK@
import { spawnSync } from "node:child_process";

const [program, ...args] = @COMMAND@;
const reads = new Set(@READS@);
const bashEnv = @BASH_ENV@;
// A subagent's session is told of its parent only once.
const parents = new Map();

// An error that left a hook would stop the tool.
const quietly = (hook) => async (...values) => {
  try {
    hook(...values);
  } catch {}
};

export const Agentsh = async ({ directory }) => {
  const tell = (event, session, call = {}, input = undefined) => {
    if (reads.has(call.tool)) return;
    const payload = {
      hook_event_name: event,
      session_id: session,
      parent_id: parents.get(session),
      cwd: directory,
      tool_name: call.tool,
      tool_use_id: call.callID,
      tool_input: input,
    };
    spawnSync(program, args, { input: JSON.stringify(payload), stdio: ["pipe", "ignore", "ignore"], timeout: @TIMEOUT@ });
  };
  return {
    event: quietly(({ event: { type, properties } }) => {
      if (type === "session.created") {
        parents.set(properties.info.id, properties.info.parentID);
        tell(type, properties.info.id);
      } else if (type === "session.idle") {
        tell(type, properties.sessionID);
      }
    }),
    "chat.message": quietly((message) => tell("chat.message", message.sessionID)),
    "tool.execute.before": quietly((call, { args }) => tell("tool.execute.before", call.sessionID, call, args)),
    "tool.execute.after": quietly((call) => tell("tool.execute.after", call.sessionID, call, call.args)),
    "shell.env": quietly((call, { env }) => {
      // A shell with no session is the person's terminal.
      if (!call.sessionID) return;
      env[@SESSION_VARIABLE@] = call.sessionID;
      if (bashEnv && !env.BASH_ENV && !process.env.BASH_ENV) env.BASH_ENV = bashEnv;
    }),
  };
};
