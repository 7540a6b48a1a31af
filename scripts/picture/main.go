//go:build unix

// Command picture plays the README's story, and draws what `agentsh log` shows on a terminal.
//
//	go run ./scripts/picture >docs/timeline.svg
package main

import (
	"fmt"
	"html"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/testutil/terminal"
)

var styles = map[string]string{
	"1": `font-weight="bold"`, "2": `fill="#8b949e"`, "31": `fill="#ff7b72"`, "32": `fill="#7ee787"`, "33": `fill="#e3b341"`, "36": `fill="#56d4dd"`,
}

func main() {
	home, err := os.MkdirTemp("", "agentsh-picture")
	check(err)
	defer os.RemoveAll(home)
	bin := filepath.Join(home, "bin")
	check(exec.Command("scripts/build.sh", bin).Run())
	inHome := func(script string) *exec.Cmd {
		cmd := exec.Command("sh", "-ec", script)
		cmd.Env = []string{"HOME=" + home, "PATH=" + bin + ":/usr/bin:/bin", "TERM=xterm", "AGENTSH_MODE=human"}
		return cmd
	}
	check(inHome("agentsh setup --yes; AGENTSH_MODE=auto scripts/story.sh").Run())
	screen, err := terminal.Start(inHome("cd ~/shop; stty columns 96; agentsh log"))
	check(err)
	defer screen.Close()
	_, err = screen.Wait(time.Minute)
	check(err)
	draw(strings.Split("$ agentsh log\r\n"+strings.TrimSpace(screen.Output()), "\r\n"))
}

func draw(lines []string) {
	const width, lineHeight = 840, 20
	painted := regexp.MustCompile("\x1b\\[(\\d+)m(.*?)\x1b\\[0m")
	fmt.Printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="monospace" font-size="14" fill="#e6edf3">`+"\n", width, (len(lines)+1)*lineHeight)
	fmt.Println(`<rect width="100%" height="100%" rx="6" fill="#0d1117"/>`)
	for i, line := range lines {
		text := painted.ReplaceAllStringFunc(html.EscapeString(line), func(part string) string {
			match := painted.FindStringSubmatch(part)
			return "<tspan " + styles[match[1]] + ">" + match[2] + "</tspan>"
		})
		fmt.Printf(`<text x="14" y="%d" xml:space="preserve">%s</text>`+"\n", (i+1)*lineHeight+5, text)
	}
	fmt.Println("</svg>")
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
