//go:build unix

package relay

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/agentsh/agentsh/internal/shim/launch"
)

// Start makes pipes for this process's stdout and stderr, and starts argv, which is to call Serve.
// The pipes have their reader from the first moment, so that opening one never waits.
func Start(name Name, argv ...string) (Pipes, error) {
	pipes := name.pipes()
	if pipes == (Pipes{}) {
		return pipes, nil
	}
	var ends []*os.File
	for _, path := range append([]string{name.control()}, pipes.paths()...) {
		end, err := makePipe(path)
		if err != nil {
			name.removePipes()
			return Pipes{}, err
		}
		defer end.Close()
		ends = append(ends, end)
	}
	if err := launch.DetachWith(os.Stdout, os.Stderr, ends, argv...); err != nil {
		name.removePipes()
		return Pipes{}, err
	}
	return pipes, nil
}

func makePipe(path string) (readEnd *os.File, err error) {
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// pipes leaves out a file or a terminal, whose end nobody waits for. Two streams that
// are one get one pipe, which keeps their order.
func (n Name) pipes() (p Pipes) {
	hasEnd := func(info fs.FileInfo) bool { return info != nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 }
	stdout, _ := os.Stdout.Stat()
	stderr, _ := os.Stderr.Stat()
	if hasEnd(stdout) {
		p.Stdout = n.stdout()
	}
	if hasEnd(stderr) && os.SameFile(stdout, stderr) {
		p.Stderr = p.Stdout
	} else if hasEnd(stderr) {
		p.Stderr = n.stderr()
	}
	return p
}

// paths lists each pipe once.
func (p Pipes) paths() (paths []string) {
	if p.Stdout != "" {
		paths = append(paths, p.Stdout)
	}
	if p.Stderr != "" && p.Stderr != p.Stdout {
		paths = append(paths, p.Stderr)
	}
	return paths
}

// Flush returns once the relay has passed on all that was written so far. A shell calls it as it
// ends, since some harnesses read no further. The relay answers by closing the control pipe.
func Flush(name Name) {
	control, err := syscall.Open(name.control(), syscall.O_WRONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer syscall.Close(control)
	for err == nil || errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EINTR) {
		_, err = syscall.Write(control, []byte{0})
		time.Sleep(200 * time.Microsecond)
	}
}
