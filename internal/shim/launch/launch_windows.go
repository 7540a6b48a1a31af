package launch

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/agentsh/agentsh/internal/ui/exit"
)

// Become runs a program in this one's place, as far as Windows can: it gets the
// streams and Ctrl-C, ends if this process is ended, and gives the exit code.
func Become(program string, argv, env []string) error {
	cmd := &exec.Cmd{Path: program, Args: argv, Env: env, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	line := windows.EscapeArg(program) + " " + argumentLine(argv[1:])
	if ending := strings.ToLower(filepath.Ext(program)); ending == ".cmd" || ending == ".bat" {
		cmd.Path = filepath.Join(os.Getenv("SystemRoot"), "System32", "cmd.exe")
		line = `cmd.exe /d /s /c "` + batchLine(append([]string{program}, argv[1:]...)) + `"`
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: line}
	// The console sends Ctrl-C to the program too, which decides what follows.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	if err := cmd.Start(); err != nil {
		return CannotRun(program, err)
	}
	_ = cmd.Process.WithHandle(endWithThisProcess)
	_ = cmd.Wait()
	return exit.Error{Code: cmd.ProcessState.ExitCode()}
}

// argumentLine gives a shim's own arguments as they were written, since each program parses them in its own way.
func argumentLine(args []string) string {
	if !slices.Equal(args, os.Args[1:]) {
		return strings.TrimPrefix(windows.ComposeCommandLine(append([]string{"x"}, args...)), "x")
	}
	line, quoted := windows.UTF16PtrToString(windows.GetCommandLine()), false
	for i, c := range line {
		if quoted = quoted != (c == '"'); !quoted && (c == ' ' || c == '\t') {
			return line[i+1:]
		}
	}
	return ""
}

// batchLine quotes the words that cmd would split or take for operators.
func batchLine(words []string) string {
	words = slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t&|<>^()\"") {
			words[i] = `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
		}
	}
	return strings.Join(words, " ")
}

// endWithThisProcess puts a child, but not the programs that it starts, into a job that closes with this process.
func endWithThisProcess(child uintptr) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err == nil {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(child))
	}
}

// RunLine runs a command line such as EDITOR holds, with more arguments. Windows has no cat.
func RunLine(line string, args, env []string) error {
	if line == "cat" && len(args) == 0 {
		_, err := io.Copy(os.Stdout, os.Stdin)
		return err
	}
	argv, _ := windows.DecomposeCommandLine(line)
	program, err := exec.LookPath(append(argv, "")[0])
	if err != nil {
		return CannotRun(line, err)
	}
	return Become(program, append(argv, args...), env)
}

// Supervise is Become with something left to do after the program.
func Supervise(program string, argv, env []string, after func()) error {
	defer after()
	return Become(program, argv, env)
}

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.BELOW_NORMAL_PRIORITY_CLASS}
}

// LetGo has nothing to do here: a child gets only the handles that it is given.
func LetGo() {}

func withholdDescriptors() {}
