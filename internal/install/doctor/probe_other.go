//go:build !unix

package doctor

import (
	"context"
	"os/exec"
	"strings"
	"time"
)

// probe runs a shell that ends in the probe's command. There is no pty here.
func (d *Doctor) probe(env []string, argv ...string) (o outcome, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), d.Limit)
	defer cancel()
	cmd, started := exec.CommandContext(ctx, argv[0], argv[1:]...), time.Now()
	cmd.Env, cmd.Dir, cmd.WaitDelay = env, d.Dirs.Home, time.Second
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		return o, err
	}
	noise, text, began := strings.Cut(string(out), beginMark)
	o.took, o.noise = time.Since(started), strings.TrimSpace(noise)
	if !began {
		o.hung, o.replaced = ctx.Err() != nil, ctx.Err() == nil
		return o, nil
	}
	err = o.read(text)
	return o, err
}

// Without a pty, neither the prompt nor a slow line can be examined.
func (*Doctor) promptIsPlain([]string, string) bool { return true }

func (*Doctor) slowLine([]string, string) string { return "" }
