package nowait

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/agentsh/agentsh/internal/ui/exit"
)

// Askpass is SSH_ASKPASS in an agent's shell: ssh runs it for each question.
func (s Helpers) Askpass(question string) error {
	lines := strings.Split(strings.TrimSpace(question), "\n")
	last, asker := strings.TrimSpace(lines[len(lines)-1]), s.Shell(0)
	if os.Getenv("SSH_ASKPASS_PROMPT") == "none" {
		// A notice, such as to touch a security key.
		_, err := fmt.Fprintln(os.Stderr, last)
		return err
	}
	if s.OnBorrowedTerminal() {
		return askOnTerminal(question)
	}
	// Without agentsh, ssh-keygen would read what the agent has piped to it.
	if info, err := os.Stdin.Stat(); err == nil && asker.Program() == "ssh-keygen" && info.Mode()&(fs.ModeDevice|fs.ModeSocket) == 0 {
		if answer, err := readLine(); err == nil {
			_, err = fmt.Println(answer)
			return err
		}
	}
	cure, fatal := "use a key in an SSH agent, or ask the user to log in", true
	switch {
	case asker.Program() == "ssh-keygen":
		cure = "pass the passphrase with -N, or the old one with -P; -N '' makes a key without one"
	case strings.Contains(last, "yes/no"), strings.Contains(last, "'yes'"):
		cure, fatal = "once the host's key is checked, pass -o StrictHostKeyChecking=accept-new", false
	case strings.Contains(last, "passphrase for"):
		cure, fatal = "ask the user to unlock the key with ssh-add", false // ssh goes on to the next key
	}
	// git's question may hold an address with a token in it.
	if !strings.HasPrefix(asker.Program(), "ssh") {
		last, cure, fatal = "a user name or a password", "ask the user to log in", false
	}
	fmt.Fprintf(os.Stderr, "agentsh: declined the question %q, since nobody is here to answer; %s\n", last, cure)
	// ssh takes a failure for an empty answer, and would use that as the password.
	if process, err := os.FindProcess(os.Getppid()); err == nil && fatal {
		_ = process.Signal(syscall.SIGTERM)
	}
	return exit.Answer(false)
}

// readLine takes no more of stdin than one line, since the next question gets the rest.
func readLine() (line string, err error) {
	for one := make([]byte, 1); ; line += string(one) {
		if _, err := os.Stdin.Read(one); err != nil || one[0] == '\n' {
			return line, err
		}
	}
}

// askOnTerminal asks as ssh itself would, for a program such as sshpass that answers there.
func askOnTerminal(question string) error {
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer tty.Close()
	fmt.Fprint(tty, question)
	var reply []byte
	if strings.Contains(question, "yes/no") {
		reply, _, err = bufio.NewReader(tty).ReadLine()
	} else {
		reply, err = term.ReadPassword(int(tty.Fd()))
	}
	fmt.Fprintln(tty)
	fmt.Printf("%s\n", reply)
	return err
}
