//go:build unix

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// tree describes the files of a folder: names, modes, link targets and content.
func (h *home) tree(name string) string {
	var b strings.Builder
	_ = filepath.WalkDir(h.path(name), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		var content []byte
		if entry.Type().IsRegular() {
			content, _ = os.ReadFile(path)
		}
		target, _ := os.Readlink(path)
		fmt.Fprintf(&b, "%q %v %q %q\n", strings.TrimPrefix(path, h.path(name)), must(entry.Info()).Mode(), target, content)
		return nil
	})
	return b.String()
}

func everydayLines(shell string) (lines []string) {
	for line := range strings.Lines(string(must(os.ReadFile("testdata/everyday.txt")))) {
		only, rest, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch {
		case only == "" || only[0] == '#':
		case only == shell || only == "sh" && shell != "fish":
			lines = append(lines, strings.ReplaceAll(rest, `\n`, "\n"))
		case !strings.Contains(" sh bash zsh fish ", " "+only+" "):
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

// jobNotices hold pids, which differ from run to run.
var jobNotices = regexp.MustCompile(`(?m)^\[\d\].*\n`)

func TestEverydayLinesDoWhatTheyDoWithoutAgentsh(t *testing.T) {
	if count := len(everydayLines("bash")); count < 150 {
		t.Fatalf("only %d lines", count)
	}
	ways := map[string]func(h *home, shell, line string) string{
		"-c": func(h *home, shell, line string) string { return fmt.Sprintf("%+v", h.run(shell, "-c", line)) },
		// The line is typed, so that the prompt's hooks run around it; only its own output is compared.
		"pty": func(h *home, shell, line string) string {
			status := pick(shell, "$?", "$status")
			p := h.start(h.command(shell))
			go p.Type(pick(shell, "{ ", "begin; ") + line + pick(shell, "\n}", "\nend") + " >~/out 2>~/err; echo " + status + " >>~/out; exit 0\n")
			code, err := p.Wait(patience)
			p.Close()
			return fmt.Sprint(code, err, h.read("out"), jobNotices.ReplaceAllString(h.read("err"), ""))
		},
	}
	for name, run := range ways {
		t.Run(name, func(t *testing.T) {
			forEach(t, allShells, func(bare *home, shell string) {
				hardened := newHome(bare.t)
				for _, h := range []*home{bare, hardened} {
					for _, name := range []string{"lib/c", "f", "g", "dir/one", "dir/two", "dir/sub/three"} {
						if h.write("work/"+name, name+"\n"); name == "lib/c" {
							h.repository()
						}
					}
					h.succeed("cp", "-R", h.path("work"), h.path("pristine"))
					// Without these, zsh would ask about `rm *`, and it and bash 3 would expand a ! in quotes.
					h.rc(shell, when(shell == "zsh", "setopt rm_star_silent no_bang_hist"), when(shell == "bash", "set +H"))
				}
				hardened.setup()
				outcome := func(h *home, line string) string {
					check(os.RemoveAll(h.path("work")))
					check(os.CopyFS(h.path("work"), os.DirFS(h.path("pristine"))))
					return strings.ReplaceAll(run(h.with(asAgent), shell, line)+"\n"+h.tree("work"), h.dir, "~")
				}
				hardened = hardened.reached()
				hardened.contains(outcome(hardened, "git reset --hard"), "agentsh: refused")
				for _, line := range everydayLines(shell) {
					bare.equal(line, outcome(hardened, line), outcome(bare, line))
				}
			})
		})
	}
}
