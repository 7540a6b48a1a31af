// Opens each terminal of terminals.json, runs its commands, and writes results.json.
const fs = require("fs");
const path = require("path");
const vscode = require("vscode");

const folder = process.env.HOME;
const patience = 20000;

// Resolves with the next event of that terminal, or with undefined if none comes.
function next(subscribe, terminal, limit) {
  return new Promise((resolve) => {
    setTimeout(resolve, limit);
    subscribe((event) => {
      if (event.terminal === terminal) resolve(event);
    });
  });
}

async function run(terminal, command) {
  const started = Date.now();
  const ending = next(vscode.window.onDidEndTerminalShellExecution, terminal, patience);
  const result = { output: "" };
  const reading = (async () => {
    for await (const text of terminal.shellIntegration.executeCommand(command).read()) result.output += text;
  })();
  const ended = await ending;
  // The stream of output does not always close with the command.
  await Promise.race([reading, new Promise((resolve) => setTimeout(resolve, 2000))]);
  return { ...result, code: ended?.exitCode ?? -1, milliseconds: Date.now() - started };
}

exports.activate = async function () {
  const results = {};
  for (const { options, commands } of JSON.parse(fs.readFileSync(path.join(folder, "terminals.json")))) {
    const terminal = vscode.window.createTerminal(options);
    terminal.show();
    const ready = await next(vscode.window.onDidChangeTerminalShellIntegration, terminal, commands.length ? patience : 5000);
    results[options.name] = [];
    for (const command of ready ? commands : []) results[options.name].push(await run(terminal, command));
    terminal.dispose();
  }
  fs.writeFileSync(path.join(folder, "partial.json"), JSON.stringify(results));
  fs.renameSync(path.join(folder, "partial.json"), path.join(folder, "results.json"));
};
