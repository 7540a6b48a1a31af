//go:build unix

package relay

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/agentsh/agentsh/internal/ui/names"
)

const (
	// grace is how long a job may outlive its shell, and still be waited for.
	grace = 2 * time.Second
	// glance is the time between two looks at the shell, which is no child of the relay's.
	glance = 50 * time.Millisecond
	// Start hands over the control pipe, and after it those of the streams.
	firstDescriptor = 3
	closed          = -1
)

// stream is one pipe, and where its content goes.
type stream struct {
	from int
	to   io.Writer
	// spare is a write end. Without one, the pipe would seem finished before the shell has opened it.
	spare int
}

// end leaves stderr open, for the line that names the log.
func (s *stream) end() {
	closeOnce(&s.from)
	closeOnce(&s.spare)
	if s.to == os.Stdout {
		_ = os.Stdout.Close()
	}
}

type relay struct {
	name      Name
	shellRuns func() bool
	control   int
	streams   []*stream
	buffer    []byte
	// inLine: the last output did not end in a newline.
	inLine bool
}

// Serve is the relay. Its stdout and stderr are the harness's.
func Serve(name Name, shellRuns func() bool) {
	// `pkill agentsh` should not take the output from a running command.
	signal.Ignore(syscall.SIGPIPE, syscall.SIGTERM)
	r := newRelay(name, shellRuns)
	for looked := time.Now(); len(r.streams) > 0; r.pass(glance) {
		if time.Since(looked) < glance {
			continue
		}
		if looked = time.Now(); !shellRuns() {
			break
		}
	}
	r.release()
	name.removePipes()
	for ended := time.Now(); len(r.streams) > 0 && time.Since(ended) < grace; {
		r.pass(glance)
	}
	// This takes what has gathered while a slow harness held up the last round.
	if r.pass(0); len(r.streams) > 0 {
		r.turnToLog()
	}
	for len(r.streams) > 0 {
		r.pass(time.Second)
	}
}

func newRelay(name Name, shellRuns func() bool) *relay {
	// One read empties a pipe, even one that has been enlarged.
	const largestPipe = 1 << 20
	r := &relay{name: name, shellRuns: shellRuns, control: firstDescriptor, buffer: make([]byte, largestPipe)}
	_ = unix.SetNonblock(r.control, true)
	for i, path := range name.pipes().paths() {
		s := &stream{from: firstDescriptor + 1 + i, to: os.Stdout}
		if path == name.stderr() {
			s.to = os.Stderr
		}
		s.spare, _ = unix.Open(path, unix.O_WRONLY|unix.O_NONBLOCK, 0)
		_ = unix.SetNonblock(s.from, true)
		r.streams = append(r.streams, s)
	}
	return r
}

// pass waits for output, for so long at most, and passes on what there is.
func (r *relay) pass(wait time.Duration) {
	watched := []unix.PollFd{{Fd: int32(r.control), Events: unix.POLLIN}}
	for _, s := range r.streams {
		watched = append(watched, unix.PollFd{Fd: int32(s.from), Events: unix.POLLIN})
	}
	_, _ = unix.Poll(watched, int(wait.Milliseconds()))
	requests, _ := unix.Read(r.control, r.buffer)
	for _, s := range r.streams {
		if goesOn := r.copy(s); !goesOn {
			s.end()
		}
	}
	r.streams = slices.DeleteFunc(r.streams, func(s *stream) bool { return s.from == closed })
	if requests > 0 {
		r.release()
	}
}

// copy reports whether the stream goes on.
func (r *relay) copy(s *stream) bool {
	n, err := unix.Read(s.from, r.buffer)
	if n <= 0 {
		return err == unix.EAGAIN || err == unix.EINTR
	}
	r.inLine = r.buffer[n-1] != '\n'
	if _, err := s.to.Write(r.buffer[:n]); err == nil {
		return true
	}
	// The harness has stopped reading. A running command is to notice that, and a job to live on.
	if r.shellRuns() || !r.turnToLog() {
		return false
	}
	_, _ = s.to.Write(r.buffer[:n])
	return true
}

// release answers Flush, and lets each pipe finish with its last writer.
func (r *relay) release() {
	closeOnce(&r.control)
	for _, s := range r.streams {
		closeOnce(&s.spare)
	}
}

// turnToLog ends the harness's streams. It fails if there is no other place for the output.
func (r *relay) turnToLog() bool {
	if _, hasTurned := r.streams[0].to.(*log); hasTurned {
		return true
	}
	prune(filepath.Dir(r.name.log()))
	file, err := openLog(r.name.log())
	if err != nil {
		return false
	}
	if r.inLine {
		fmt.Fprintln(os.Stderr)
	}
	fmt.Fprintln(os.Stderr, "agentsh: a background job is still running; its further output goes to", names.Show(file.path))
	_ = os.Stdout.Close()
	_ = os.Stderr.Close()
	for _, s := range r.streams {
		s.to = file
	}
	return true
}

func closeOnce(descriptor *int) {
	if *descriptor != closed {
		_ = unix.Close(*descriptor)
	}
	*descriptor = closed
}
