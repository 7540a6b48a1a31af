package gitcmd

import (
	"bufio"
	"context"
	"io"
	"strings"
	"time"
)

// searchLimit is how long git may take over a search that grows with the history.
const searchLimit = 5 * time.Second

// Search gives visit each line that git prints, without its newline, until visit has seen enough.
// It returns an error if git fails or runs out of time before then.
func (g *Git) Search(input string, visit func(line string) (enough bool), args ...string) error {
	ctx, stop := context.WithTimeout(context.Background(), searchLimit)
	defer stop()
	reader, writer := io.Pipe()
	defer reader.Close()
	result := make(chan error, 1)
	go func() {
		result <- g.run(ctx, strings.NewReader(input), writer, args)
		_ = writer.Close()
	}()
	lines := bufio.NewReader(reader)
	for {
		line, err := lines.ReadString('\n')
		if err != nil {
			return <-result
		}
		if visit(strings.TrimSuffix(line, "\n")) {
			stop()
			_ = reader.Close()
			<-result
			return nil
		}
	}
}
