package startup

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/shim/shimdir"
	"github.com/agentsh/agentsh/internal/startup/profile"
)

// record takes a checkpoint of each project that an agent's line may change. It never fails, and prints nothing.
// A line with no text stands for the agent's start.
func (s *Session) record(id profile.Identity, line cmdline.Line) {
	if !id.Checkpoints {
		return
	}
	now := time.Now()
	// The value of any other variable may be a secret.
	line.Env = proc.EnvOf("HOME=" + s.World.Env.Get("HOME"))
	store, needsUpkeep := s.Timeline().Checkpoints, false
	for _, project := range s.projectsOf(reach(line)) {
		step := checkpoint.Step{Time: now, Agent: id.Name, Command: summaryOf(line, project)}
		needsUpkeep = store.Record(project, step) || needsUpkeep
	}
	if needsUpkeep {
		s.handOver(checkpointJob)
	}
}

// summaryOf is how the log shows a line.
func summaryOf(line cmdline.Line, project string) string {
	if line.Text == "" {
		return "(the agent starts)"
	}
	commands, whole := line.AgentsCommands()
	commands, innerWhole := cmdline.Unwrap(commands, line.Env)
	if !whole || !innerWhole {
		commands = append(commands, cmdline.Command{Argv: []string{cmdline.Unknown}})
	}
	return cmdline.Summary(commands, isProgram, func(dir, word string) string { return pathIn(project, dir, word) })
}

// reach returns the folders that count for a line: its own, and each that it enters to do more than read.
func reach(line cmdline.Line) []string {
	commands, whole := line.Commands()
	commands, innerWhole := cmdline.Unwrap(commands, line.Env)
	if whole && innerWhole {
		commands = slices.DeleteFunc(commands, cmdline.Command.OnlyReads)
	} else {
		commands = line.WithGuesses().Unwrapped()
	}
	return append([]string{line.Dir}, cmdline.Folders(commands)...)
}

// projectsOf leaves out a plain folder that lies in one of the earlier projects.
func (s *Session) projectsOf(folders []string) (projects []string) {
	const most = 4
	for _, dir := range folders {
		project, _ := s.Dirs.RecordedProject(dir)
		covers := func(other string) bool {
			return other == project || files.Within(project, other) && s.Dirs.RepositoryOf(project) != project
		}
		if project != "" && len(projects) < most && files.Exists(project) && !slices.ContainsFunc(projects, covers) {
			projects = append(projects, project)
		}
	}
	return projects
}

// isProgram is true of one that is installed, and of a name such as PowerShell's Set-Content.
func isProgram(name string) bool {
	if strings.Contains(name, "/") {
		return files.Exists(name)
	}
	verb, noun, _ := strings.Cut(name, "-")
	isCmdlet := slices.Contains(strings.Fields("Add Clear Copy Get Move New Out Remove Rename Select Set Write"), verb) && cmdline.IsPlainWord(strings.ToLower(noun))
	return isCmdlet || shimdir.OnPath(name) != ""
}

// pathIn returns the path, from a project's root, of a file that a word names there, or "".
func pathIn(project, dir, word string) string {
	if word == "" || !cmdline.IsKnown(word) || dir == "" && !filepath.IsAbs(word) {
		return ""
	}
	path := filepath.Clean(word)
	if !filepath.IsAbs(word) {
		path = filepath.Join(dir, word)
	}
	if !files.Within(path, project) || !files.Exists(path) {
		return ""
	}
	relative, _ := filepath.Rel(project, path)
	return filepath.ToSlash(relative)
}

// recordStart takes the checkpoint that a shell of this kind begins with.
func (s *start) recordStart(kind Kind, id profile.Identity) {
	switch {
	case s.wasAgents():
		// It has had its checkpoint, and has read another block or become another shell since.
	case kind != Terminal && s.invoked.Login && files.Same(".", s.Dirs.Home) && s.harnessFolder() != "":
		// Some harnesses take the exports of a login shell in HOME, and start no other that reads the hook.
		s.record(id, cmdline.Line{Dir: s.harnessFolder()})
	case kind == Snapshot || kind == Command && !s.invoked.Command:
		s.record(id, s.line(""))
	case kind == Command:
		s.record(id, s.command())
	}
}

// harnessFolder returns the project's folder in which the harness that has started this shell was started itself, or "".
func (s *start) harnessFolder() string {
	dir := s.parentsFolder()
	if project, _ := s.Dirs.RecordedProject(dir); project == "" || !s.StartedByHarness(s.PID) {
		return ""
	}
	return dir
}

// parentsFolder returns the one in which the shell's parent was started, or "".
func (s *start) parentsFolder() string {
	environ, _ := s.World.Processes.Environ(s.process.Parent)
	return places.Real("", proc.EnvOf(environ...).Get("PWD"))
}
