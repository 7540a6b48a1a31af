//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// agentsBash times a line in an agent's bash, where $rm and $git are the real programs.
func (w *workshop) agentsBash(home, line string) func() time.Duration {
	env := w.env(home, "AI_AGENT=bench", "rm="+must(exec.LookPath("rm")), "git="+must(exec.LookPath("git")))
	return w.process(env, "bash", "-c", `eval "$(agentsh init bash)"; cd; `+line+"; :")
}

// added is what one command takes more than another, from twenty of each.
func (w *workshop) added(name, home, command, base string, limit float64) trial {
	const repeats = 20
	with, without := w.agentsBash(home, strings.Repeat(command+"; ", repeats)+":"), w.agentsBash(home, strings.Repeat(base+"; ", repeats)+":")
	return trial{name: name, limit: limit, run: func() time.Duration { return (with() - without()) / repeats }}
}

func shimTrials(w *workshop) []trial {
	const status, real = "git --no-pager version >/dev/null", "$git --no-pager version >/dev/null"
	w.write("ruled/.config/agentsh/config.toml", "[guard]\ndeny = ['git gc']\n")
	w.write("packs/.config/agentsh/config.toml", "[guard]\npacks = ['database', 'docker', 'kubernetes', 'cloud']\n")
	check(os.Symlink(must(exec.LookPath("true")), w.path("bin/docker")))
	check(os.Symlink(must(exec.LookPath("true")), w.path("bin/npx")))
	byDefault := func(line string) trial {
		return w.added("what it adds to "+line, "home", line, w.path("bin")+"/"+line, 1.6)
	}
	return []trial{
		w.added(floorName+", run by bash", "home", "empty; "+real, real, 0),
		w.added("what the shim adds to a harmless git command", "home", status, real, 1.6),
		w.added("the same with a rule for git", "ruled", status, real, 1.6),
		byDefault("docker compose ps"),
		byDefault("docker compose exec db psql -l"),
		byDefault("npx prisma generate"),
		w.added("what it adds to docker compose ps, with all packs named", "packs", "docker compose ps", w.path("bin/docker")+" compose ps", 1.6),
	}
}

func configureTrials(w *workshop) []trial {
	if !installed("autoconf") {
		return nil
	}
	w.write("project/configure.ac", fmt.Sprintf("AC_INIT([bench], [1])\nAC_PROG_CC\nAC_CHECK_HEADERS([%s])\nAC_CHECK_FUNCS([%s])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
		"fcntl.h limits.h locale.h poll.h pwd.h signal.h termios.h wchar.h", "dup2 fork getcwd memmove mkdir realpath setenv strdup strtol uname"))
	w.write("project/Makefile.in", "")
	without, with := w.hooked()
	check(w.command(without, "sh", "-c", "cd project && autoconf").Run())
	const line = "mkdir -p ~/build && cd ~/build && ../../project/configure >/dev/null"
	return []trial{
		{name: "./configure", run: w.process(without, "bash", "-c", line)},
		{name: "run by an agent", run: w.process(append(with, "GEMINI_CLI=1"), "bash", "-c", line), limit: 1.2},
	}
}

// suiteTrials imitates a project's tests, each of which works in a repository of its own.
func suiteTrials(w *workshop) []trial {
	suite := w.write("suite.sh", `cd; for n in $(seq 60); do
	mkdir t; cd t; git init -q; seq 50 >a; mkdir d; cp a d/b; git add .; git -c user.name=a -c user.email=b commit -qm first
	echo $n >>a; git diff | grep -q '^+'; git status -s | sort >out; git checkout -q a; git log --oneline | wc -l >out
	rm -f out; git checkout -qb next; git reset -q --hard; test "$(git rev-parse HEAD)"; cd ..; rm -rf t
done`)
	without, with := w.hooked()
	return []trial{
		{name: "a suite with 780 calls of git, rm and cp", run: w.process(without, "bash", "-c", "sh "+suite+"; :")},
		{name: "run by an agent", run: w.process(append(with, "GEMINI_CLI=1"), "bash", "-c", "sh "+suite+"; :"), limit: 1.25},
	}
}
