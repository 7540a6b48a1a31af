// Code generated from the JSON files by "go generate"; DO NOT EDIT.

package modules

import "github.com/agentsh/agentsh/internal/detect/rules"

const compiledChecksum = 0x9cacba55e2f7bdaf

var compiled = []rules.Module{
	{Name: "cursor", Label: "Cursor", Order: 100, Match: rules.Condition{Type: "allOf", Conditions: []rules.Condition{
		{Type: "anyOf", Conditions: []rules.Condition{
			{Type: "env_set", Name: "CURSOR_AGENT"},
			{Type: "env_value", Name: "CURSOR_EXTENSION_HOST_ROLE", Value: "agent-exec"},
		}},
		{Type: "env_set", Name: "CURSOR_TRACE_ID"},
		{Type: "not", Conditions: []rules.Condition{
			{Type: "anyOf", Conditions: []rules.Condition{
				{Type: "env_value", Name: "GROK_AGENT", Value: "1"},
				{Type: "env_set", Name: "GROK_SESSION_ID"},
			}},
		}},
	}}, Weak: rules.Condition{Type: "allOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "CURSOR_TRACE_ID"},
		{Type: "not", Conditions: []rules.Condition{
			{Type: "anyOf", Conditions: []rules.Condition{
				{Type: "env_value", Name: "GROK_AGENT", Value: "1"},
				{Type: "env_set", Name: "GROK_SESSION_ID"},
			}},
		}},
	}}, Repository: rules.Repository{Files: []string{".cursor/", ".cursorrules", ".cursorignore"}}, Reach: "hook", Reason: "It replays the state of one `$SHELL -ilc` in a `$SHELL -c` for each command, or types into a terminal that has its marker.", Settings: []string{"~/.cursor/mcp.json", "~/.cursor/hooks.json"}, WellKnown: true},
	{Name: "cursor-cli", Label: "Cursor CLI", Aliases: []string{"cursor-agent"}, Order: 110, Match: rules.Condition{Type: "allOf", Conditions: []rules.Condition{
		{Type: "anyOf", Conditions: []rules.Condition{
			{Type: "env_set", Name: "CURSOR_AGENT"},
			{Type: "env_value", Name: "CURSOR_EXTENSION_HOST_ROLE", Value: "agent-exec"},
		}},
		{Type: "not", Conditions: []rules.Condition{
			{Type: "anyOf", Conditions: []rules.Condition{
				{Type: "env_value", Name: "GROK_AGENT", Value: "1"},
				{Type: "env_set", Name: "GROK_SESSION_ID"},
			}},
		}},
	}}, Harnesses: []rules.Pattern{
		{Scripts: []string{"cursor-agent/versions"}},
	}, Relays: []rules.Pattern{
		{Names: []string{"cursorsandbox"}},
	}, Reach: "hook", Reason: "It replays the state of one `$SHELL -ilc` in a `$SHELL -c` for each command.", Settings: []string{"~/.cursor/cli-config.json"}, WellKnown: true},
	{Name: "kimi", Label: "Kimi CLI", Aliases: []string{"kimi-code"}, Order: 120, Match: rules.Condition{Type: "env_set", Name: "KIMI_PLUGIN_ROOT"}, Harnesses: []rules.Pattern{
		{Names: []string{"kimi", "kimi code", "kimi-code"}, Scripts: []string{"kimi_cli"}},
	}, Repository: rules.Repository{Files: []string{".kimi-code/"}}, Reach: "hook", Reason: "It runs `bash -c`."},
	{Name: "grok", Label: "Grok CLI", Aliases: []string{"grok-build"}, Order: 130, Match: rules.Condition{Type: "anyOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "GROK_PLUGIN_ROOT"},
		{Type: "env_set", Name: "GROK_PLUGIN_DATA"},
		{Type: "env_value", Name: "GROK_AGENT", Value: "1"},
		{Type: "env_set", Name: "GROK_SESSION_ID"},
	}}, Harnesses: []rules.Pattern{
		{Names: []string{"grok"}},
	}, Repository: rules.Repository{Files: []string{".grok/"}}, Reach: "hook", Reason: "It replays a recorded state in a `$SHELL -c` for each command."},
	{Name: "qwen-code", Label: "Qwen Code", Aliases: []string{"qwen"}, Order: 135, Match: rules.Condition{Type: "env_set", Name: "QWEN_CODE"}, Harnesses: []rules.Pattern{
		{Scripts: []string{"@qwen-code/qwen-code"}},
	}, Repository: rules.Repository{Files: []string{".qwen/", "QWEN.md"}}, Reach: "hook", Reason: "It runs `bash -c`.", Ran: "0.24.4", Settings: []string{"~/.qwen/settings.json"}, Errand: rules.Condition{Type: "env_set", Name: "QWEN_PROJECT_DIR"}, Exports: []string{"PAGER=cat"}, SessionVariable: "QWEN_CODE_SESSION_ID", Hooks: rules.Hooks{Folder: "~/.qwen", Program: "qwen", Files: []rules.HookFile{
		{Path: "extensions/agentsh/qwen-extension.json", Form: "manifest"},
		{Path: "extensions/agentsh/hooks/hooks.json", Form: "nested"},
	}, Events: rules.HookEvents{Start: []string{"SessionStart"}, Prompt: []string{"UserPromptSubmit"}, Before: []string{"PreToolUse"}, After: []string{"PostToolUse", "PostToolUseFailure"}, Stop: []string{"Stop", "SessionEnd"}}, Fields: rules.HookFields{Event: []string{"hook_event_name"}, Session: []string{"session_id"}, Folder: []string{"cwd"}, Tool: []string{"tool_name"}, Call: []string{"tool_use_id"}, Input: []string{"tool_input"}, Typed: []string{"submitted_prompt"}, Command: []string{"command"}, Workdir: []string{"directory"}, Path: []string{"file_path", "notebook_path"}}, Tools: rules.HookTools{Shell: []string{"run_shell_command"}, Edit: []string{"write_file", "edit", "notebook_edit"}, Read: []string{"read_file", "list_directory", "glob", "grep_search", "web_fetch", "zoom_image", "read_mcp_resource", "todo_write", "ask_user_question", "exit_plan_mode", "skill", "tool_search", "agent", "list_agents", "get_goal", "update_goal", "report_findings"}}}},
	{Name: "gemini_cli", Label: "Gemini CLI", Aliases: []string{"gemini"}, Order: 140, Match: rules.Condition{Type: "env_set", Name: "GEMINI_CLI"}, Harnesses: []rules.Pattern{
		{Names: []string{"gemini"}, Scripts: []string{"@google/gemini-cli"}},
	}, Relays: []rules.Pattern{
		{Names: []string{"geminisandbox"}},
	}, Repository: rules.Repository{ID: "gemini-cli", Order: 3, Files: []string{".gemini/", "GEMINI.md"}}, Reach: "hook", Reason: "It runs `bash -c`.", Ran: "0.72.0", Settings: []string{"~/.gemini/settings.json", "~/.gemini/GEMINI.md"}, WaitsForJobs: true, WellKnown: true, Errand: rules.Condition{Type: "env_set", Name: "GEMINI_PROJECT_DIR"}, Exports: []string{"GIT_PAGER=cat", "PAGER=cat"}, Hooks: rules.Hooks{Folder: "~/.gemini", Program: "gemini", Files: []rules.HookFile{
		{Path: "extensions/agentsh/gemini-extension.json", Form: "manifest"},
		{Path: "extensions/agentsh/hooks/hooks.json", Form: "nested"},
	}, TimeoutUnit: "ms", Events: rules.HookEvents{Start: []string{"SessionStart"}, Prompt: []string{"BeforeAgent"}, Before: []string{"BeforeTool"}, After: []string{"AfterTool"}, Stop: []string{"AfterAgent", "SessionEnd"}}, Fields: rules.HookFields{Event: []string{"hook_event_name"}, Session: []string{"session_id"}, Folder: []string{"cwd"}, Tool: []string{"tool_name"}, Call: []string{"tool_use_id"}, Input: []string{"tool_input"}, Command: []string{"command"}, Workdir: []string{"dir_path"}, Path: []string{"file_path"}}, Tools: rules.HookTools{Shell: []string{"run_shell_command"}, Edit: []string{"write_file", "replace"}, Read: []string{"read_file", "read_many_files", "list_directory", "glob", "grep_search", "web_fetch", "google_web_search", "write_todos", "update_topic", "ask_user", "enter_plan_mode", "exit_plan_mode", "activate_skill", "invoke_agent", "complete_task", "list_background_processes", "read_background_output"}}}},
	{Name: "cline", Label: "Cline", Order: 150, Match: rules.Condition{Type: "anyOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "CLINE_ACTIVE"},
		{Type: "env_set", Name: "CLINE_WRAPPER_PATH"},
	}}, Harnesses: []rules.Pattern{
		{Names: []string{"cline", ".cline"}},
	}, Repository: rules.Repository{Files: []string{".cline/", ".clinerules"}}, Reach: "hook", Reason: "Its CLI runs `bash -c`, and its extension types into a terminal.", Ran: "3.0.76", Hooks: rules.Hooks{Folder: "~/.cline", Program: "cline", Files: []rules.HookFile{
		{Path: "hooks/TaskStart.sh", Form: "script"},
		{Path: "hooks/PreToolUse.sh", Form: "script"},
		{Path: "hooks/PostToolUse.sh", Form: "script"},
		{Path: "hooks/TaskComplete.sh", Form: "script"},
	}, Events: rules.HookEvents{Start: []string{"agent_start"}, Before: []string{"tool_call"}, After: []string{"tool_result"}, Stop: []string{"agent_end"}}, Fields: rules.HookFields{Event: []string{"hookName"}, Session: []string{"sessionContext.rootSessionId", "taskId"}, Folder: []string{"workspaceRoots"}, Tool: []string{"tool_call.name", "tool_result.name"}, Call: []string{"tool_call.id", "tool_result.id"}, Input: []string{"tool_call.input", "tool_result.input"}, Command: []string{"commands"}, Path: []string{"path"}, Patch: []string{"input"}}, Tools: rules.HookTools{Shell: []string{"run_commands"}, Edit: []string{"editor", "apply_patch"}, Read: []string{"read_files", "search_codebase", "fetch_web_content", "ask_question", "skills", "submit_and_exit"}}}},
	{Name: "codex_cli", Label: "Codex", Aliases: []string{"codex"}, Order: 160, Match: rules.Condition{Type: "anyOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "CODEX_THREAD_ID"},
		{Type: "env_set", Name: "CODEX_CI"},
		{Type: "env_set", Name: "CODEX_SANDBOX"},
		{Type: "env_set", Name: "CODEX_SANDBOX_NETWORK_DISABLED"},
	}}, Harnesses: []rules.Pattern{
		{Names: []string{"codex-linux-sandbox"}, Sandbox: true},
		{Covers: []string{"Codex desktop app"}, Names: []string{"codex"}},
	}, Repository: rules.Repository{ID: "codex", Order: 1, Files: []string{".codex/"}}, Reach: "hook", Reason: "It runs the login shell with `-c`, after a snapshot.", Ran: "0.177.3", Settings: []string{"~/.codex/config.toml", "~/.codex/hooks.json", "~/.codex/AGENTS.md"}, TypesInput: true, WellKnown: true, Errand: rules.Condition{Type: "not", Conditions: []rules.Condition{
		{Type: "anyOf", Conditions: []rules.Condition{
			{Type: "env_set", Name: "CODEX_THREAD_ID"},
			{Type: "env_set", Name: "CODEX_CI"},
			{Type: "env_set", Name: "CODEX_SANDBOX"},
			{Type: "env_set", Name: "CODEX_SANDBOX_NETWORK_DISABLED"},
		}},
	}}, Exports: []string{"CODEX_MANAGED_BY_NPM", "CODEX_SANDBOX", "GIT_PAGER=cat", "GH_PAGER=cat", "PAGER=cat"}, Probes: []string{"if [*'# Snapshot file'*", "set -e; . *shell_snapshots*.tmp-*"}, Wrappers: []string{"__CODEX_SNAPSHOT_*"}, SessionVariable: "CODEX_SESSION_ID", Hooks: rules.Hooks{Folder: "~/.codex", FolderVariable: "CODEX_HOME", Program: "codex", Files: []rules.HookFile{
		{Path: "hooks.json", Form: "nested", IsShared: true},
	}, Notice: "Codex asks you to trust the hooks when its interface next starts, and skips them until you do.", Events: rules.HookEvents{Start: []string{"SessionStart"}, Prompt: []string{"UserPromptSubmit"}, Before: []string{"PreToolUse"}, After: []string{"PostToolUse"}, Stop: []string{"Stop", "SessionEnd"}}, Fields: rules.HookFields{Event: []string{"hook_event_name"}, Session: []string{"session_id"}, Folder: []string{"cwd"}, Tool: []string{"tool_name"}, Call: []string{"tool_use_id"}, Input: []string{"tool_input"}, Command: []string{"command"}, Path: []string{"file_path"}, Patch: []string{"command"}}, Tools: rules.HookTools{Shell: []string{"Bash"}, Edit: []string{"apply_patch"}, Read: []string{"view_image", "update_plan", "request_user_input", "web_search", "list_agent_models", "spawn_agent", "wait_agent", "close_agent"}}}},
	{Name: "antigravity", Label: "Antigravity", Order: 170, Match: rules.Condition{Type: "env_set", Name: "ANTIGRAVITY_AGENT"}, Weak: rules.Condition{Type: "env_set", Name: "ANTIGRAVITY_CLI_ALIAS"}, Reach: "hook", Reason: "It types into a terminal that has its marker.", TypesInput: true, WellKnown: true},
	{Name: "augment-cli", Label: "Auggie", Aliases: []string{"augment"}, Order: 180, Match: rules.Condition{Type: "env_set", Name: "AUGMENT_AGENT"}, Harnesses: []rules.Pattern{
		{Scripts: []string{"augment.mjs"}},
	}, Repository: rules.Repository{Files: []string{".augment/", ".augment-guidelines"}}, Reach: "run", Reason: "Which shell it starts was not checked, and `run` covers any.", WellKnown: true},
	{Name: "kilo-code", Label: "Kilo Code", Aliases: []string{"kilo"}, Order: 185, Match: rules.Condition{Type: "anyOf", Conditions: []rules.Condition{
		{Type: "env_value", Name: "KILO", Value: "1"},
		{Type: "env_set", Name: "KILO_PID"},
		{Type: "env_set", Name: "KILOCODE_FEATURE"},
	}}, Harnesses: []rules.Pattern{
		{Names: []string{"kilo"}},
	}, Repository: rules.Repository{Files: []string{".kilo/", ".kilocode/", "kilo.json"}}, Reach: "hook", Reason: "It runs `bash -c`.", Ran: "7.7.9", WaitsForJobs: true, SessionVariable: "AGENTSH_KILO_SESSION", Hooks: rules.Hooks{Folder: "~/.config/kilo", Program: "kilo", Files: []rules.HookFile{
		{Path: "plugins/agentsh.js", Form: "plugin", Plugin: "opencode.js"},
	}, Notice: "Once it has any plugin, Kilo Code waits at its start to install a package of its own from npm.", Events: rules.HookEvents{Start: []string{"session.created"}, Prompt: []string{"chat.message"}, Before: []string{"tool.execute.before"}, After: []string{"tool.execute.after"}, Stop: []string{"session.idle"}}, Fields: rules.HookFields{Event: []string{"hook_event_name"}, Session: []string{"session_id"}, Parent: []string{"parent_id"}, Folder: []string{"cwd"}, Tool: []string{"tool_name"}, Call: []string{"tool_use_id"}, Input: []string{"tool_input"}, Command: []string{"command"}, Workdir: []string{"workdir"}, Path: []string{"filePath"}, Patch: []string{"patchText"}}, Tools: rules.HookTools{Shell: []string{"bash"}, Edit: []string{"write", "edit", "multiedit", "apply_patch"}, Read: []string{"read", "glob", "grep", "list", "skill", "task", "question", "todoread", "todowrite", "webfetch", "websearch", "board_read", "cron_list", "kilo_local_recall"}}}},
	{Name: "open_code", Label: "opencode", Order: 190, Match: rules.Condition{Type: "allOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "OPENCODE"},
		{Type: "not", Conditions: []rules.Condition{
			{Type: "env_set", Name: "OPENCODE_TERMINAL"},
		}},
	}}, Weak: rules.Condition{Type: "anyOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "OPENCODE"},
		{Type: "env_set", Name: "OPENCODE_CLIENT"},
	}}, Harnesses: []rules.Pattern{
		{Covers: []string{"opencode desktop"}, Names: []string{"opencode", "opencode.exe"}},
	}, Repository: rules.Repository{ID: "opencode", Files: []string{".opencode/", "opencode.json", "opencode.jsonc"}}, Reach: "hook", Reason: "It runs `$SHELL -c`.", Ran: "1.19.5", Settings: []string{"~/.config/opencode/opencode.json"}, WaitsForJobs: true, WellKnown: true, Exports: []string{"AGENT=1", "OPENCODE_PID"}, SessionVariable: "AGENTSH_OPENCODE_SESSION", Hooks: rules.Hooks{Folder: "~/.config/opencode", Program: "opencode", Files: []rules.HookFile{
		{Path: "plugins/agentsh.js", Form: "plugin", Plugin: "opencode.js"},
	}, Events: rules.HookEvents{Start: []string{"session.created"}, Prompt: []string{"chat.message"}, Before: []string{"tool.execute.before"}, After: []string{"tool.execute.after"}, Stop: []string{"session.idle"}}, Fields: rules.HookFields{Event: []string{"hook_event_name"}, Session: []string{"session_id"}, Parent: []string{"parent_id"}, Folder: []string{"cwd"}, Tool: []string{"tool_name"}, Call: []string{"tool_use_id"}, Input: []string{"tool_input"}, Command: []string{"command"}, Workdir: []string{"workdir"}, Path: []string{"filePath"}, Patch: []string{"patchText"}}, Tools: rules.HookTools{Shell: []string{"bash"}, Edit: []string{"write", "edit", "multiedit", "apply_patch"}, Read: []string{"read", "glob", "grep", "list", "skill", "task", "question", "todoread", "todowrite", "webfetch", "websearch"}}}},
	{Name: "goose", Label: "goose", Order: 200, Match: rules.Condition{Type: "anyOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "GOOSE_TERMINAL"},
		{Type: "env_value", Name: "AGENT", Value: "goose"},
	}}, Weak: rules.Condition{Type: "env_set", Name: "GOOSE_PROVIDER"}, Harnesses: []rules.Pattern{
		{Names: []string{"goose"}, NotCommands: []string{"up", "up-by-one", "up-to", "down", "down-to", "redo", "reset", "status", "create", "fix"}},
		{Label: "goose desktop", Names: []string{"goosed"}},
	}, Repository: rules.Repository{Files: []string{".goosehints"}}, Reach: "hook", Reason: "It runs `bash -c`.", Settings: []string{"~/.config/goose/config.yaml"}},
	{Name: "junie", Label: "Junie", Order: 210, Match: rules.Condition{Type: "anyOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "JUNIE_SHIM_PATH"},
		{Type: "env_set", Name: "MATTERHORN_SESSION_ID"},
	}}, Weak: rules.Condition{Type: "env_set", Name: "JUNIE_DATA"}, Repository: rules.Repository{Files: []string{".junie/"}}, Reach: "run", Reason: "Which shell it starts was not checked, and `run` covers any.", WellKnown: true},
	{Name: "oh-my-pi", Label: "oh-my-pi", Aliases: []string{"omp"}, Order: 215, Match: rules.Condition{Type: "env_set", Name: "OMPCODE"}, Harnesses: []rules.Pattern{
		{Names: []string{"omp"}, Scripts: []string{"@oh-my-pi"}},
	}, Reach: "hook", Reason: "It runs `$SHELL -l -c`, after a snapshot of the rc file."},
	{Name: "pi", Label: "Pi", Aliases: []string{"pi-coding-agent"}, Order: 220, Match: rules.Condition{Type: "env_set", Name: "PI_CODING_AGENT"}, Weak: rules.Condition{Type: "anyOf", Conditions: []rules.Condition{
		{Type: "env_contains", Name: "PATH", Value: ".pi/agent"},
		{Type: "env_contains", Name: "PATH", Value: ".pi\\agent"},
	}}, Harnesses: []rules.Pattern{
		{Names: []string{"pi"}, Scripts: []string{"pi-coding-agent"}},
	}, Repository: rules.Repository{Files: []string{".pi/"}}, Reach: "hook", Reason: "It runs `bash -c`.", Ran: "1.10.0", Settings: []string{"~/.pi/agent/settings.json"}, SessionVariable: "PI_SESSION_ID", Hooks: rules.Hooks{Folder: "~/.pi/agent", FolderVariable: "PI_CODING_AGENT_DIR", Files: []rules.HookFile{
		{Path: "extensions/agentsh.js", Form: "plugin", Plugin: "pi.js"},
	}, Events: rules.HookEvents{Start: []string{"session_start"}, Prompt: []string{"agent_start"}, Before: []string{"tool_call"}, After: []string{"tool_result"}, Stop: []string{"agent_end"}}, Fields: rules.HookFields{Event: []string{"hook_event_name"}, Session: []string{"session_id"}, Folder: []string{"cwd"}, Tool: []string{"tool_name"}, Call: []string{"tool_use_id"}, Input: []string{"tool_input"}, Command: []string{"command"}, Path: []string{"path"}}, Tools: rules.HookTools{Shell: []string{"bash"}, Edit: []string{"write", "edit"}, Read: []string{"read", "grep", "find", "ls"}}}},
	{Name: "amp", Label: "Amp", Order: 225, Match: rules.Condition{Type: "anyOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "AMP_CURRENT_THREAD_ID"},
		{Type: "env_value", Name: "AGENT", Value: "amp"},
	}}, Harnesses: []rules.Pattern{
		{Names: []string{"amp", "amp.exe"}},
	}, Repository: rules.Repository{Files: []string{".amp/"}}, Reach: "run", Reason: "Which shell it starts was not checked, and `run` covers any.", Settings: []string{"~/.config/amp/settings.json"}},
	{Name: "cowork", Label: "Claude Cowork", Order: 230, Match: rules.Condition{Type: "allOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "CLAUDE_CODE_IS_COWORK"},
		{Type: "anyOf", Conditions: []rules.Condition{
			{Type: "env_set", Name: "CLAUDECODE"},
			{Type: "env_set", Name: "CLAUDE_CODE"},
			{Type: "env_set", Name: "CLAUDE_CODE_CHILD_SESSION"},
		}},
	}}, Reach: "none", Reason: "It runs on a machine of its own, where it is only detected.", WellKnown: true},
	{Name: "claude_code", Label: "Claude Code", Aliases: []string{"claude"}, Order: 240, Match: rules.Condition{Type: "allOf", Conditions: []rules.Condition{
		{Type: "anyOf", Conditions: []rules.Condition{
			{Type: "env_set", Name: "CLAUDE_CODE_CHILD_SESSION"},
			{Type: "env_set", Name: "CLAUDE_CODE"},
			{Type: "allOf", Conditions: []rules.Condition{
				{Type: "env_set", Name: "CLAUDECODE"},
				{Type: "not", Conditions: []rules.Condition{
					{Type: "anyOf", Conditions: []rules.Condition{
						{Type: "env_value", Name: "TERM_PROGRAM", Value: "vscode"},
						{Type: "env_value", Name: "TERM_PROGRAM", Value: "kiro"},
						{Type: "env_value", Name: "TERMINAL_EMULATOR", Value: "JetBrains-JediTerm"},
					}},
				}},
			}},
		}},
		{Type: "not", Conditions: []rules.Condition{
			{Type: "env_set", Name: "CLAUDE_CODE_IS_COWORK"},
		}},
	}}, Weak: rules.Condition{Type: "allOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "CLAUDECODE"},
		{Type: "not", Conditions: []rules.Condition{
			{Type: "env_set", Name: "CLAUDE_CODE_IS_COWORK"},
		}},
	}}, Harnesses: []rules.Pattern{
		{Covers: []string{"Claude Desktop"}, Names: []string{"claude", "claude.exe"}, Scripts: []string{"@anthropic-ai/claude-code"}},
	}, Repository: rules.Repository{ID: "claude-code", Order: 2, Files: []string{".claude/", "CLAUDE.md", "CLAUDE.local.md"}}, Reach: "hook", Reason: "It runs `$SHELL -c`, after a snapshot of the rc file.", Ran: "2.1.358", Settings: []string{"~/.claude/settings.json", "~/.claude/settings.local.json", "~/.claude/CLAUDE.md"}, WellKnown: true, Exports: []string{"CLAUDE_PID", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID", "GIT_EDITOR=true"}, Snapshot: "SNAPSHOT_FILE=", Probes: []string{"{ 'eval' *} && env", "*--- claude-code-env-keys ---*"}, Wrappers: []string{"*_srt_sock=*"}, SessionVariable: "CLAUDE_CODE_SESSION_ID", Hooks: rules.Hooks{Folder: "~/.claude", FolderVariable: "CLAUDE_CONFIG_DIR", Program: "claude", Files: []rules.HookFile{
		{Path: "skills/agentsh/.claude-plugin/plugin.json", Form: "manifest"},
		{Path: "skills/agentsh/hooks/hooks.json", Form: "nested"},
	}, EnvFile: "CLAUDE_ENV_FILE", RunsEnvFile: true, Events: rules.HookEvents{Start: []string{"SessionStart"}, Prompt: []string{"UserPromptSubmit"}, Before: []string{"PreToolUse"}, After: []string{"PostToolUse", "PostToolUseFailure"}, Stop: []string{"Stop", "SessionEnd"}}, Fields: rules.HookFields{Event: []string{"hook_event_name"}, Session: []string{"session_id"}, Folder: []string{"cwd"}, Tool: []string{"tool_name"}, Call: []string{"tool_use_id"}, Input: []string{"tool_input"}, Command: []string{"command"}, Path: []string{"file_path", "notebook_path"}}, Tools: rules.HookTools{Shell: []string{"Bash"}, Edit: []string{"Write", "Edit", "MultiEdit", "NotebookEdit"}, Read: []string{"Read", "Glob", "Grep", "WebFetch", "WebSearch", "Agent", "Task", "TaskOutput", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TodoWrite", "AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "Skill", "ToolSearch", "ListAgents", "SendMessage", "ReportFindings", "ScheduleWakeup"}}}},
	{Name: "replit", Label: "Replit", Order: 250, Match: rules.Condition{Type: "allOf", Conditions: []rules.Condition{
		{Type: "env_value", Name: "REPLIT_MODE", Value: "assistant"},
		{Type: "env_set", Name: "REPL_ID"},
	}}, Weak: rules.Condition{Type: "env_set", Name: "REPL_ID"}, Repository: rules.Repository{Files: []string{"replit.md"}}, Reach: "none", Reason: "It runs on a machine of its own, where it is only detected.", WellKnown: true},
	{Name: "github-copilot", Label: "GitHub Copilot", Aliases: []string{"copilot", "copilot-cli", "github-copilot-cli"}, Order: 260, Match: rules.Condition{Type: "anyOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "COPILOT_CLI"},
		{Type: "env_set", Name: "COPILOT_AGENT_SESSION_ID"},
		{Type: "env_set", Name: "COPILOT_THREAD_ID"},
		{Type: "env_set", Name: "GH_COPILOT"},
		{Type: "env_set", Name: "GITHUB_COPILOT_CLI"},
	}}, Weak: rules.Condition{Type: "anyOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "COPILOT_MODEL"},
		{Type: "env_set", Name: "COPILOT_ALLOW_ALL"},
		{Type: "env_set", Name: "COPILOT_GITHUB_TOKEN"},
	}}, Harnesses: []rules.Pattern{
		{Label: "GitHub Copilot CLI", Names: []string{"copilot"}, NotCommands: []string{"svc", "app", "env", "deploy", "job", "task", "pipeline", "storage", "secret"}},
	}, Repository: rules.Repository{Files: []string{".github/copilot-instructions.md", ".github/instructions/"}}, Reach: "hook", Reason: "It passes on the exports of a login shell.", Ran: "1.0.102", Settings: []string{"~/.copilot/mcp-config.json"}, TypesInput: true, WellKnown: true, Errand: rules.Condition{Type: "allOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "COPILOT_PROJECT_DIR"},
		{Type: "env_set", Name: "CLAUDE_PROJECT_DIR"},
	}}, Exports: []string{"COPILOT_CLI_BINARY_VERSION"}, SessionVariable: "COPILOT_AGENT_SESSION_ID", Hooks: rules.Hooks{Folder: "~/.copilot", FolderVariable: "COPILOT_HOME", Files: []rules.HookFile{
		{Path: "hooks/agentsh.json", Form: "flat"},
	}, Events: rules.HookEvents{Start: []string{"SessionStart"}, Prompt: []string{"UserPromptSubmit"}, Before: []string{"PreToolUse"}, After: []string{"PostToolUse"}, Stop: []string{"Stop", "SessionEnd"}}, Fields: rules.HookFields{Event: []string{"hook_event_name"}, Session: []string{"session_id"}, Parent: []string{"parent_agent_id"}, Folder: []string{"cwd"}, Tool: []string{"tool_name"}, Call: []string{"tool_use_id"}, Input: []string{"tool_input"}, Command: []string{"command"}, Path: []string{"path"}, Patch: []string{"input", "patch"}}, Tools: rules.HookTools{Shell: []string{"Bash"}, Edit: []string{"Write", "Edit"}, Read: []string{"Read", "Glob", "Grep", "WebFetch", "WebSearch", "Agent", "AskUserQuestion", "TodoWrite", "skill", "sql", "session_store_sql", "read_bash", "list_bash", "read_agent", "list_agents", "fetch_copilot_cli_documentation"}}}},
	{Name: "kiro", Label: "Kiro", Order: 270, Match: rules.Condition{Type: "anyOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "KIRO_SESSION_ID"},
		{Type: "env_set", Name: "KIRO_CLI_IS_CHILD_PROCESS"},
		{Type: "allOf", Conditions: []rules.Condition{
			{Type: "env_value", Name: "TERM_PROGRAM", Value: "kiro"},
			{Type: "env_value", Name: "Q_TERM_DISABLED", Value: "1"},
		}},
	}}, Weak: rules.Condition{Type: "env_contains", Name: "TERM_PROGRAM", Value: "kiro"}, Repository: rules.Repository{Files: []string{".kiro/"}}, Reach: "hook", Reason: "It types into a terminal that has its markers."},
	{Name: "openclaw", Label: "OpenClaw", Order: 280, Match: rules.Condition{Type: "env_value", Name: "OPENCLAW_SHELL", Value: "exec"}, Weak: rules.Condition{Type: "env_set", Name: "OPENCLAW_SHELL"}, Reach: "run", Reason: "It runs `zsh -f -c` or `bash --norc -c` without `BASH_ENV`, which read no file."},
	{Name: "devin", Label: "Devin", Order: 290, Match: rules.Condition{Type: "anyOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "DEVIN_PROJECT_DIR"},
		{Type: "file_exists", Value: "/opt/.devin"},
	}}, Repository: rules.Repository{Files: []string{".devin/"}}, Reach: "none", Reason: "It runs on a machine of its own, where it is only detected.", WellKnown: true},
	{Name: "aider", Label: "Aider", Order: 300, Match: rules.Condition{Type: "env_value", Name: "OR_APP_NAME", Value: "Aider"}, Harnesses: []rules.Pattern{
		{Names: []string{"aider"}},
	}, Repository: rules.Repository{Files: []string{".aider.conf.yml", ".aiderignore"}}, Reach: "run", Reason: "On a terminal it runs `$SHELL -i -c`, which the hook reaches. Off one it runs `sh -c`, which reads no file.", Settings: []string{"~/.aider.conf.yml"}, PersonTypes: true},
	{Name: "amazon-q", Label: "Amazon Q", Aliases: []string{"amazon-q-cli"}, Order: 300, Match: rules.Condition{Type: "env_contains", Name: "AWS_EXECUTION_ENV", Value: "AmazonQ-For-CLI"}, Repository: rules.Repository{Files: []string{".amazonq/", "AmazonQ.md"}}, Reach: "hook", Reason: "It runs `bash -c`."},
	{Name: "bolt", Label: "Bolt", Order: 300, Match: rules.Condition{Type: "allOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "npm_config_yes"},
		{Type: "env_value", Name: "SHELL", Value: "/bin/jsh"},
	}}, Reach: "none", Reason: "Its shell, jsh, runs in a browser."},
	{Name: "crush", Label: "Crush", Order: 300, Match: rules.Condition{Type: "anyOf", Conditions: []rules.Condition{
		{Type: "env_value", Name: "CRUSH", Value: "1"},
		{Type: "env_value", Name: "AGENT", Value: "crush"},
	}}, Harnesses: []rules.Pattern{
		{Names: []string{"crush"}, OpensRedirections: true},
	}, Repository: rules.Repository{Files: []string{".crush/", "CRUSH.md", "crush.json"}}, Reach: "run", Reason: "It has a shell interpreter of its own.", Ran: "0.46.1", Settings: []string{"~/.config/crush/crush.json"}},
	{Name: "droid", Label: "Factory Droid", Aliases: []string{"factory"}, Order: 300, Match: rules.Condition{Type: "anyOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "DROID_PROJECT_DIR"},
		{Type: "env_set", Name: "FACTORY_PROJECT_DIR"},
	}}, Harnesses: []rules.Pattern{
		{Names: []string{"droid"}},
	}, Repository: rules.Repository{Files: []string{".factory/"}}, Reach: "hook", Reason: "It runs `bash -c` inside a supervisor shell.", Ran: "0.215.0", Settings: []string{"~/.factory/settings.json"}, Supervisor: "factory-execute-supervisor", Hooks: rules.Hooks{Folder: "~/.factory", Program: "droid", Files: []rules.HookFile{
		{Path: "hooks.json", Form: "bare", IsShared: true},
		{Path: "settings.json", Form: "nested", IsShared: true},
	}, EnvFile: "CLAUDE_ENV_FILE", Events: rules.HookEvents{Start: []string{"SessionStart"}, Prompt: []string{"UserPromptSubmit"}, Before: []string{"PreToolUse"}, After: []string{"PostToolUse"}, Stop: []string{"Stop", "SessionEnd"}}, Fields: rules.HookFields{Event: []string{"hook_event_name"}, Session: []string{"session_id"}, Folder: []string{"cwd"}, Tool: []string{"tool_name"}, Call: []string{"tool_use_id"}, Input: []string{"tool_input"}, Command: []string{"command"}, Path: []string{"file_path"}, Patch: []string{"input", "patch"}}, Tools: rules.HookTools{Shell: []string{"Execute"}, Edit: []string{"Create", "Edit", "MultiEdit", "ApplyPatch"}, Read: []string{"Read", "LS", "Grep", "Glob", "FetchUrl", "WebSearch", "TodoWrite", "AskUser", "ExitSpecMode", "Skill", "ToolSearch", "TaskOutput"}}}},
	{Name: "hermes", Label: "Hermes", Aliases: []string{"hermes-agent"}, Order: 300, Match: rules.Condition{Type: "env_set", Name: "HERMES_AGENT"}, Reach: "hook", Reason: "It replays the exports of one `bash -l` in a `bash -c` for each command."},
	{Name: "jules", Label: "Jules", Order: 300, Match: rules.Condition{Type: "allOf", Conditions: []rules.Condition{
		{Type: "env_value", Name: "USER", Value: "swebot"},
		{Type: "env_value", Name: "HOME", Value: "/home/jules"},
	}}, Reach: "none", Reason: "It runs on a machine of its own, where it is only detected."},
	{Name: "qoder", Label: "Qoder", Aliases: []string{"qodercli"}, Order: 300, Match: rules.Condition{Type: "env_set", Name: "QODER_AGENT"}, Harnesses: []rules.Pattern{
		{Scripts: []string{"@qoder-ai/qodercli"}},
	}, Reach: "run", Reason: "Which shell it starts was not checked, and `run` covers any."},
	{Name: "roo-code", Label: "Roo Code", Aliases: []string{"roo"}, Order: 300, Match: rules.Condition{Type: "anyOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "ROO_ACTIVE"},
		{Type: "env_set", Name: "ROO_CLI_RUNTIME"},
	}}, Repository: rules.Repository{Files: []string{".roo/", ".roomodes", ".roorules"}}, Reach: "none", Reason: "By default the editor runs `/bin/sh -c` for it, with no marker. Only its terminal mode reaches the hook."},
	{Name: "trae", Label: "Trae", Order: 300, Match: rules.Condition{Type: "env_set", Name: "TRAE_AI_SHELL_ID"}, Reach: "hook", Reason: "It types into a terminal that has its marker."},
	{Name: "vtcode", Label: "VTCode", Order: 300, Match: rules.Condition{Type: "env_set", Name: "VTCODE"}, Harnesses: []rules.Pattern{
		{Names: []string{"vtcode"}},
	}, Reach: "hook", Reason: "It runs `$SHELL -lc` on a terminal.", TypesInput: true},
	{Name: "warp", Label: "Warp", Order: 300, Match: rules.Condition{Type: "env_set", Name: "OZ_RUN_ID"}, Harnesses: []rules.Pattern{
		{Names: []string{"warp", "warp-terminal"}},
		{Names: []string{"stable"}, CommandLine: "Warp\\.app/"},
	}, Repository: rules.Repository{Files: []string{".warp/", "WARP.md"}}, Reach: "none", Reason: "It types into a shell that has no marker; only its cloud runs have one."},
	{Name: "windsurf", Label: "Windsurf", Aliases: []string{"cascade"}, Order: 300, Match: rules.Condition{Type: "env_set", Name: "WINDSURF_CASCADE_TERMINAL"}, Repository: rules.Repository{Files: []string{".windsurfignore", ".codeiumignore"}}, Reach: "hook", Reason: "It types into a terminal that has its marker."},
	{Name: "zed", Label: "Zed", Order: 300, Match: rules.Condition{Type: "allOf", Conditions: []rules.Condition{
		{Type: "env_value", Name: "GIT_PAGER", Value: "cat"},
		{Type: "env_value", Name: "TERM_PROGRAM", Value: "zed"},
		{Type: "env_value", Name: "PAGER"},
	}}, Reach: "hook", Reason: "It runs `sh -i -c`, which reads `ENV`.", ReadsENV: []string{"~/.config/zed", "~/.local/share/zed"}, Settings: []string{"~/.config/zed/settings.json"}},
	{Name: "copilot-vscode", Label: "Copilot in VS Code", Aliases: []string{"github-copilot-vscode"}, Order: 310, Match: rules.Condition{Type: "anyOf", Conditions: []rules.Condition{
		{Type: "env_set", Name: "COPILOT_AGENT"},
		{Type: "allOf", Conditions: []rules.Condition{
			{Type: "env_value", Name: "GIT_PAGER", Value: "cat"},
			{Type: "env_value", Name: "TERM_PROGRAM", Value: "vscode"},
			{Type: "anyOf", Conditions: []rules.Condition{
				{Type: "env_value", Name: "GIT_EDITOR", Value: ":"},
				{Type: "env_set", Name: "VSCODE_PREVENT_SHELL_HISTORY"},
			}},
		}},
	}}, Weak: rules.Condition{Type: "allOf", Conditions: []rules.Condition{
		{Type: "env_value", Name: "GIT_PAGER", Value: "cat"},
		{Type: "env_value", Name: "TERM_PROGRAM", Value: "vscode"},
	}}, Reach: "hook", Reason: "It types into a terminal that has its marker.", TypesInput: true, WellKnown: true},
	{Name: "codewhale", Label: "CodeWhale", Match: rules.Condition{Type: "env_set", Name: "CODEWHALE_SANDBOX"}, Harnesses: []rules.Pattern{
		{Names: []string{"codewhale", "codew"}},
	}, Reach: "run", Reason: "It passes few variables to `$SHELL -c`, so only a zsh reads the hook. Under `run`, a bash gets the guard and undo, and no checkpoint for each command."},
	{Name: "continue", Label: "Continue", Aliases: []string{"cn"}, Harnesses: []rules.Pattern{
		{Scripts: []string{"@continuedev/cli"}},
	}, Reach: "hook", Reason: "It runs `$SHELL -l -c`.", Ran: "1.5.47", WaitsForJobs: true},
	{Name: "deepseek-dsh", Label: "DeepSeek dsh", Match: rules.Condition{Type: "env_value", Name: "DSH_SHELL", Value: "1"}, Harnesses: []rules.Pattern{
		{Scripts: []string{"@deepseek-ai/dsh"}},
	}, Reach: "run", Reason: "It runs `bash -c`, but also types into a `bash --norc -i`, which reads no file."},
	{Name: "docker-agent", Label: "Docker Agent", Harnesses: []rules.Pattern{
		{Covers: []string{"Docker Desktop"}, Names: []string{"docker-agent"}},
	}, Reach: "hook", Reason: "It runs `$SHELL -c`."},
	{Name: "every-code", Label: "Every Code", Harnesses: []rules.Pattern{
		{Names: []string{"code-x86_64-*", "code-aarch64-*"}},
	}, Reach: "hook", Reason: "It runs `$SHELL -lc`, with a line that sources the rc file."},
	{Name: "forge", Label: "Forge", Harnesses: []rules.Pattern{
		{Names: []string{"forge", "forge-x86_64-*", "forge-aarch64-*"}, NotCommands: []string{"test", "t", "script", "build", "b", "compile", "create", "coverage", "snapshot", "install", "fmt", "verify-contract"}},
	}, Reach: "hook", Reason: "It runs `$SHELL -c`."},
	{Name: "freebuff", Label: "Freebuff", Aliases: []string{"codebuff"}, Harnesses: []rules.Pattern{
		{Names: []string{"freebuff", "codebuff"}},
	}, Reach: "hook", Reason: "It runs `bash -c`."},
	{Name: "gptme", Label: "gptme", Harnesses: []rules.Pattern{
		{Names: []string{"gptme"}},
	}, Reach: "hook", Reason: "It feeds a bash through a pipe."},
	{Name: "kimchi", Label: "Kimchi", Harnesses: []rules.Pattern{
		{Names: []string{"kimchi"}, Scripts: []string{"@kimchi-dev/cli", "@getkimchi/kimchi"}},
	}, Reach: "run", Reason: "It is built on Pi, but its shell was not checked, and `run` covers any."},
	{Name: "letta-code", Label: "Letta Code", Aliases: []string{"letta"}, Weak: rules.Condition{Type: "env_set", Name: "LETTA_AGENT_ID"}, Harnesses: []rules.Pattern{
		{Scripts: []string{"@letta-ai/letta-code"}},
	}, Reach: "hook", Reason: "It runs `$SHELL -c`."},
	{Name: "mini-swe-agent", Label: "mini-swe-agent", Harnesses: []rules.Pattern{
		{Names: []string{"mini", "mini-swe-agent"}},
	}, Reach: "run", Reason: "It runs `sh -c`, which reads no file."},
	{Name: "mistral-vibe", Label: "Mistral Vibe", Aliases: []string{"vibe"}, Harnesses: []rules.Pattern{
		{Names: []string{"vibe"}},
	}, Reach: "hook", Reason: "It runs `$SHELL -c`."},
	{Name: "nanocoder", Label: "Nanocoder", Harnesses: []rules.Pattern{
		{Names: []string{"nanocoder"}, Scripts: []string{"@nanocollective/nanocoder"}},
	}, Reach: "run", Reason: "It runs `sh -c`, which reads no file.", Ran: "1.30.0"},
	{Name: "open-interpreter", Label: "Open Interpreter", Harnesses: []rules.Pattern{
		{Names: []string{"interpreter"}},
	}, Reach: "hook", Reason: "It feeds a `$SHELL` through a pipe."},
	{Name: "openhands", Label: "OpenHands", Harnesses: []rules.Pattern{
		{Names: []string{"openhands"}},
	}, Repository: rules.Repository{Files: []string{".openhands/"}}, OwnPrompt: true, Reach: "hook", Reason: "It types into a bash in tmux.", TypesInput: true, DrivesTmux: true},
	{Name: "reasonix", Label: "Reasonix", Harnesses: []rules.Pattern{
		{Names: []string{"reasonix"}},
		{Label: "Reasonix desktop", Names: []string{"reasonix-desktop"}},
	}, Reach: "hook", Reason: "It runs `bash -c`."},
	{Name: "relays", Relays: []rules.Pattern{
		{Names: []string{"bash", "sh", "dash", "zsh", "ash", "ksh", "mksh", "fish"}, Shell: true},
		{Names: []string{"elvish", "cmd", "cmd.exe", "powershell", "powershell.exe", "pwsh"}, Shell: true},
		{Names: []string{"env", "nice", "nohup", "timeout", "stdbuf", "chroot", "ionice", "chrt", "taskset"}},
		{Names: []string{"bwrap", "apply-seccomp", "sandbox-exec", "srt"}, Scripts: []string{"@anthropic-ai/sandbox-runtime", "@vscode/sandbox-runtime"}},
		{Names: []string{"npm", "npm *", "npm-cli.js", "npx", "npx-cli.js", "pnpm", "pnpm.cjs", "pnpx", "yarn", "yarn.js", "yarnpkg"}, Scripts: []string{".yarn/releases"}},
		{Names: []string{"node", "nodejs"}, Commands: []string{"--run"}},
		{Names: []string{"bun"}, Commands: []string{"run", "x"}},
		{Names: []string{"deno"}, Commands: []string{"task"}},
		{Names: []string{"bunx", "uv", "uvx", "pipx", "poetry", "pdm", "cargo", "go", "dotnet", "tsx", "ts-node", "direnv"}, Scripts: []string{"tsx/dist/cli.mjs"}},
	}},
	{Name: "senpi", Label: "senpi", Harnesses: []rules.Pattern{
		{Scripts: []string{"@code-yeongyu/senpi"}},
	}, Reach: "hook", Reason: "It runs `bash -c`."},
	{Name: "swe-agent", Label: "SWE-agent", Harnesses: []rules.Pattern{
		{Names: []string{"sweagent"}},
	}, Reach: "none", Reason: "By default its commands run in a container."},
}
