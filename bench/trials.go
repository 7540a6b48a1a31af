//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/creack/pty"
)

const floorName = "an empty Go program"

func (w *workshop) floor(env []string) trial {
	return trial{name: floorName, run: w.process(env, "empty")}
}

func initTrials(w *workshop) []trial {
	person, agent := w.env("home"), w.env("home", "CLAUDECODE=1", "AI_AGENT=claude-code_2-1-358_agent")
	trials := []trial{
		w.floor(person),
		{name: "agentsh init zsh, a person", run: w.process(person, "agentsh", "init", "zsh"), limit: 2.2},
		{name: "agentsh init zsh, an agent", run: w.process(agent, "agentsh", "init", "zsh"), limit: 2.2},
	}
	for _, peer := range [][]string{{"direnv", "hook", "zsh"}, {"zoxide", "init", "zsh"}} {
		if installed(peer[0]) {
			trials = append(trials, trial{name: strings.Join(peer, " "), run: w.process(person, peer...)})
		}
	}
	w.printMemory(agent, 10000, "agentsh", "init", "zsh")
	return trials
}

// startGrowthTrials compares the start with that of the commit in BENCH_BASE. By default
// that is the last one before the store linked its libraries for cutting and compressing.
func startGrowthTrials(w *workshop) []trial {
	base := cmp.Or(os.Getenv("BENCH_BASE"), "57d3cba")
	const build = `mkdir "$1"; git archive "$0" | tar -xC "$1"; "$1/scripts/build.sh"; cp -R "$1/bin" "$2"`
	check(exec.Command("sh", "-ec", build, base, w.path("base"), w.path("bin/base")).Run())
	return []trial{
		{name: "agentsh init zsh, at " + base, run: w.process(w.env("base-home"), "base/agentsh", "init", "zsh")},
		{name: "the same now", run: w.process(w.env("home"), "agentsh", "init", "zsh"), limit: 1.1},
	}
}

func outputTrials(w *workshop) []trial {
	for range 1000 {
		held := must(os.Open(os.DevNull))
		w.cleanups = append(w.cleanups, func() { check(held.Close()) })
	}
	// One shell starts the bystanders, and ends them when its stdin closes.
	crowd := exec.Command("sh", "-c", `i=0; while [ $((i += 1)) -le 2000 ]; do sleep 600 & all="$all $!"; done; echo; read -r _; kill $all; wait`)
	stop, ready := must(crowd.StdinPipe()), must(crowd.StdoutPipe())
	check(crowd.Start())
	must(ready.Read(make([]byte, 1)))
	w.cleanups = append(w.cleanups, func() { check(stop.Close()); check(crowd.Wait()) })
	env := w.env("home")
	return []trial{
		w.floor(env),
		{name: "agentsh output, 1,000 descriptors, 2,000 processes", run: w.process(env, "agentsh", "output"), limit: 1.6},
		{name: "sh -c 'exec empty >file'", run: w.process(env, "sh", "-c", "exec empty >unread")},
		{name: "the same with agentsh output, which must search them all", added: "sh -c 'exec empty >file'", run: w.expecting(1, env, "sh", "-c", "exec agentsh output >unread")},
	}
}

// hooked returns environments before and after `agentsh setup`, the second as a person's shell leaves it.
func (w *workshop) hooked() (without, with []string) {
	with = w.env("hooked")
	check(w.command(with, "agentsh", "setup", "--yes").Run())
	exported := must(w.command(with, "zsh", "-c", "printenv BASH_ENV").Output())
	return w.env("home"), slices.Clip(append(with, "BASH_ENV="+strings.TrimSpace(string(exported))))
}

func shellTrials(shell string, personsLimit, agentsLimit float64) func(*workshop) []trial {
	return func(w *workshop) []trial {
		without, with := w.hooked()
		bare := shell + " -c :"
		return []trial{
			{name: bare, run: w.process(without, shell, "-c", ":")},
			{name: "with the hook, a person", run: w.process(with, shell, "-c", ":"), added: bare, limit: personsLimit},
			{name: "with the hook, an agent", run: w.process(append(with, "GEMINI_CLI=1"), shell, "-c", ":"), added: bare, limit: agentsLimit},
		}
	}
}

// A command in a folder with an unchanged .envrc is to add less than running that file would.
func direnvTrials(w *workshop) []trial {
	if !installed("direnv") {
		return nil
	}
	_, with := w.hooked()
	agent := append(with, "GEMINI_CLI=1")
	w.write("with-envrc/.envrc", "export STAGE=blue\nPATH_add bin\n")
	w.write("without-envrc/README", "")
	check(w.command(with, "direnv", "allow", w.path("with-envrc")).Run())
	in := func(folder, command string) func() time.Duration {
		return w.process(agent, "sh", "-c", "cd "+folder+" && exec "+command)
	}
	const plain = "an agent's bash -c :"
	return []trial{
		{name: "direnv export json", run: in("with-envrc", "env -u BASH_ENV direnv export json 2>/dev/null")},
		{name: plain, run: in("without-envrc", "bash -c :")},
		{name: "the same with an unchanged .envrc", run: in("with-envrc", "bash -c :"), added: plain, limit: 1},
	}
}

// cureTrials are the lines that pay for a cure of their own.
func cureTrials(w *workshop) []trial {
	_, with := w.hooked()
	w.write("with-mise/mise.toml", "[env]\nSTAGE = 'blue'\n")
	line := func(folder, text string) func() time.Duration {
		return w.process(append(with, "GEMINI_CLI=1"), "sh", "-c", `cd "$0" && exec zsh -c "$1"`, folder, text)
	}
	const plain = "an agent's zsh -c :"
	trials := []trial{
		{name: plain, run: line(".", ":")},
		{name: "with a background job", run: line(".", ": & wait"), added: plain},
		{name: "with an assignment to status", run: line(".", "status=1"), added: plain},
	}
	if installed("mise") {
		check(w.command(with, "mise", "trust", "--quiet", w.path("with-mise")).Run())
		// Only this group is to find it on PATH.
		check(os.Symlink(must(exec.LookPath("mise")), w.path("bin/mise")))
		w.cleanups = append(w.cleanups, func() { check(os.Remove(w.path("bin/mise"))) })
		trials = append(trials, trial{name: "in a project of mise", run: line("with-mise", `[[ $STAGE == blue ]]`), added: plain})
	}
	return trials
}

// The unit has a profile of one statement: PowerShell pays much for running any.
func pwshTrials(w *workshop) []trial {
	if !installed("pwsh") {
		return nil
	}
	start := func(env []string, more ...string) func() time.Duration {
		return w.process(slices.Concat(env, more, []string{"POWERSHELL_TELEMETRY_OPTOUT=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"}), "pwsh", "-Command", "Write-Output hi")
	}
	for _, home := range []string{"home", "hooked"} {
		w.write(home+"/.config/powershell/Microsoft.PowerShell_profile.ps1", "Set-Alias g git\n")
	}
	without, with := w.hooked()
	return []trial{
		{name: "pwsh -Command", run: start(without)},
		{name: "with the hook, a person", run: start(with), limit: 1.1},
		{name: "with the hook, an agent", run: start(with, "GEMINI_CLI=1"), limit: 1.25},
	}
}

func scriptTrials(w *workshop) []trial {
	without, with := w.hooked()
	const bare = "an empty bash script"
	script := w.write("empty.sh", "")
	return []trial{
		{name: bare, run: w.process(without, "bash", script)},
		{name: "with the hook", run: w.process(with, "bash", script), added: bare},
	}
}

func pluginTrials(w *workshop) []trial {
	env := w.env("home")
	check(w.command(env, "agentsh", "init", "zsh").Run())
	pair := func(flags, where string) []trial {
		bare := "zsh " + flags + " :" + where
		load := w.process(env, "zsh", "+m", flags, "source $1", "zsh", must(os.Getwd())+"/agentsh.plugin.zsh")
		return []trial{
			{name: bare, run: w.process(env, "zsh", "+m", flags, ":")},
			{name: "loading the plugin" + where, run: load, added: bare},
		}
	}
	trials := pair("-fc", "")
	master, slave, err := pty.Open()
	check(err)
	w.stdin = slave.Name()
	w.cleanups = append(w.cleanups, func() { check(slave.Close()); check(master.Close()) })
	return append(trials, pair("-fic", " on a terminal")...)
}

func growthTrials(w *workshop) []trial {
	const builtIn = 57
	modules := func(times int) trial {
		home := fmt.Sprint("modules", times)
		for i := range builtIn * times {
			w.write(fmt.Sprintf("%s/.config/agentsh/modules/m%d.json", home, i), fmt.Sprintf(
				`{"name": "m%d", "match": {"type": "anyOf", "conditions": [{"type": "env_set", "name": "M%[1]d"},
				{"type": "env_value", "name": "AGENT", "value": "m%[1]d"}]}, "harnesses": [{"name": "m%[1]d"}]}`, i))
		}
		return trial{name: fmt.Sprintf("with %d user modules", builtIn*times), run: w.process(w.env(home), "agentsh", "init", "zsh")}
	}
	environment := func(kilobytes int) trial {
		env := w.env("home")
		for i := range kilobytes {
			env = append(env, fmt.Sprintf("V%d=%s", i, strings.Repeat("x", 1000)))
		}
		return trial{name: fmt.Sprintf("with a %d kB environment", kilobytes), run: w.process(env, "agentsh", "init", "zsh")}
	}
	return []trial{
		{name: "agentsh init zsh", run: w.process(w.env("home"), "agentsh", "init", "zsh")},
		modules(1), modules(10), environment(100), environment(1000),
	}
}

func aliasTrials(w *workshop) (trials []trial) {
	for _, count := range []int{0, 200, 2000} {
		var aliases strings.Builder
		for i := range count {
			fmt.Fprintf(&aliases, "alias a%d='git status'\n", i)
		}
		source, line := "source "+w.write(fmt.Sprint("aliases", count), aliases.String()), `eval "$(agentsh init zsh)"`
		shell := func(name, script string) {
			trials = append(trials, trial{name: fmt.Sprintf(name, count), run: w.process(w.env("home", "AI_AGENT=bench"), "zsh", "-fc", script)})
		}
		shell("an agent's zsh, %d aliases before the line", source+"; "+line)
		if count > 0 {
			shell("an agent's zsh, %d aliases after the line", line+"; "+source)
		}
	}
	return trials
}
