package proc

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
)

var errMalformed = errors.New("malformed process record")

// parseStat reads Linux's /proc/PID/stat. The name may hold spaces and
// parentheses, so it ends at the last ")".
func parseStat(stat []byte) (p Process, err error) {
	open, end := bytes.IndexByte(stat, '('), bytes.LastIndexByte(stat, ')')
	if open < 1 || end < open {
		return p, errMalformed
	}
	// After the name come the state, parent, group, session and terminal.
	fields := strings.SplitN(strings.TrimPrefix(string(stat[end+1:]), " "), " ", 6)
	if len(fields) < 5 {
		return p, errMalformed
	}
	if fields[0] == "Z" {
		return p, errors.New("it has exited")
	}
	var numbers [4]int
	for i, field := range []string{string(stat[:open-1]), fields[1], fields[3], fields[4]} {
		if numbers[i], err = strconv.Atoi(field); err != nil {
			return p, errMalformed
		}
	}
	return Process{
		PID: numbers[0], Parent: numbers[1], Session: numbers[2], HasTerminal: numbers[3] != 0,
		Name: string(stat[open+1 : end]),
	}, nil
}

// parseTTYIndex finds the number of a pty in its master's /proc/PID/fdinfo entry.
func parseTTYIndex(fdinfo []byte) (index uint64, ok bool) {
	_, rest, found := strings.Cut(string(fdinfo), "tty-index:")
	line, _, _ := strings.Cut(rest, "\n")
	index, err := strconv.ParseUint(strings.TrimSpace(line), 10, 64)
	return index, found && err == nil
}
