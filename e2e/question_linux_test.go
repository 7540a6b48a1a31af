package e2e

import (
	"fmt"
	"os"
	"testing"
	"time"
)

const (
	askPassword = `python3 -c 'import getpass; print("got", getpass.getpass("Passphrase: "))'`
	// nodeListens starts a program that reads the terminal in its event loop.
	nodeListens  = `node -e 'const keys = new tty.ReadStream(fs.openSync("/dev/tty", "r")).resume(); `
	interruption = "which asks on the terminal, where nobody can answer"
	// longerThanAWatcherWaits is for a test that a program is left alone. On a loaded machine it only proves less.
	longerThanAWatcherWaits = 700 * time.Millisecond
)

func TestAQuestionOnTheTerminalFails(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.setup()
		h.write("work/confirm", "#!/bin/bash\nread -p 'Delete all? [Y/n] ' answer </dev/tty\necho deleted\n")
		h.write("work/stubborn", "#!/bin/sh\ntrap '' INT\nread answer </dev/tty\necho deleted\n")
		h = h.reached().with(asAgent)
		for _, asker := range []string{askPassword, "./confirm", "./stubborn"} {
			out, _ := h.onTerminal(h.command(shell, "-c", asker+" || echo failed"))
			h.contains(out, interruption)
			h.lacks(out, "deleted", "got \n")
		}
		p := h.open(shell)
		p.Type(askPassword + "\n")
		p.until("KeyboardInterrupt")
		h.equal("the next command's answer", p.ask("echo alive"), "alive")
	})
}

func TestAnEventLoopIsInterruptedOnlyIfItHasNothingElseToWaitFor(t *testing.T) {
	if scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope"); len(scope) > 0 && scope[0] != '0' && os.Geteuid() != 0 {
		t.Skip("this system does not show what another process's threads wait for")
	}
	for line, want := range map[string]string{
		nodeListens + `'`:                                    interruption,
		nodeListens + `keys.setRawMode(true)'`:               interruption,
		`node -e 'fs.createReadStream("/dev/tty").resume()'`: interruption,
		nodeListens + `setTimeout(() => { console.log("built"); process.exit() }, 3000)'`:                        "built",
		nodeListens + `child_process.exec("sleep 3", () => { console.log("built"); process.exit() })'`:           "built",
		`(sleep 3; echo built) | ` + nodeListens + `process.stdin.on("end", process.exit).pipe(process.stdout)'`: "built",
	} {
		forEach(t, []string{"bash"}, func(h *home, shell string) {
			h.setup()
			out, _ := h.onTerminal(h.reached().with(asAgent).command(shell, "-c", line))
			h.contains(out, want)
		})
	}
}

func TestOtherUsesOfTheTerminalGoOnAsBefore(t *testing.T) {
	lines := []string{
		`sh -c 'echo progress >/dev/tty; stty size </dev/tty'`,
		`bash -c 'trap : EXIT; read -t 3 -n 1 answer </dev/tty; echo key'`,
		`bash -c 'read -t 1 answer </dev/tty; echo default'`,
		`python3 -c 'import os, threading, time
threading.Thread(target=os.read, args=(os.open("/dev/tty", 0), 1), daemon=True).start(); time.sleep(1); print("built")'`,
		`python3 -c 'import os, pty, time
pid, terminal = pty.fork()
if not pid: print(open("/dev/tty").readline(), flush=True); os._exit(0)
time.sleep(1); os.write(terminal, b"typed\n"); print(os.wait()[1])'`,
	}
	forEach(t, bourneShells, func(h *home, shell string) {
		bothWays(h, func(*home) {}, func(h *home) (out string) {
			for _, line := range lines {
				out += fmt.Sprintln(h.onTerminal(h.command(shell, "-c", line)))
			}
			// Python notices a signal that comes just before a sleep only after it.
			p := h.start(h.command(shell, "-c", `python3 -c 'import time; print("running", flush=True); [time.sleep(0.1) for _ in range(1000)]'`))
			p.until("running")
			p.Type("\x03")
			p.until("KeyboardInterrupt")
			return out
		}, "default\n 0\nbuilt\n 0\n0\n")
	})
}

func TestAQuestionWaitsWhereSomebodyCanAnswer(t *testing.T) {
	answer := func(p *pane) {
		p.h.t.Helper()
		p.until("Passphrase: ")
		time.Sleep(longerThanAWatcherWaits)
		p.Type("open\n")
		p.until("got open")
	}
	forEach(t, bourneShells, func(h *home, shell string) {
		h.setup()
		h = h.reached()
		answer(h.start(h.command(shell, "-c", askPassword)))
		answer(h.start(h.with("CODEX_THREAD_ID=1").command(shell, "-c", askPassword)))
		// The harness has no terminal for its commands but the person's, and captures what they print.
		answer(h.start(h.with(asAgent).under("opencode", "pipe", shell, "-c", askPassword)))
		for _, kept := range []string{"tty", "python3", "GIT_TERMINAL_PROMPT"} {
			h.configure(`keep = ["` + kept + `"]`)
			answer(h.start(h.with(asAgent).command(shell, "-c", askPassword)))
		}
	})
}
