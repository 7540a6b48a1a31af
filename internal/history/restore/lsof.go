//go:build unix

package restore

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// parseLsof returns the program that writes each file, from the output of `lsof -F pcfaDi`.
func parseLsof(text string) map[files.ID]string {
	open := map[files.ID]string{}
	var pid, command, access string
	var id files.ID
	for line := range strings.Lines(text) {
		switch value := strings.TrimSpace(line[1:]); line[0] {
		case 'p':
			pid = value
		case 'c':
			command = value
		case 'f':
			access = ""
		case 'a':
			access = value
		case 'D':
			id.Device, _ = strconv.ParseUint(value, 0, 64)
		case 'i':
			id.Number, _ = strconv.ParseUint(value, 10, 64)
			if access == "w" || access == "u" {
				open[id] = programName(command, pid)
			}
		}
	}
	return open
}

func programName(command, pid string) string {
	return fmt.Sprintf("%s (pid %s)", names.Show(command), pid)
}
