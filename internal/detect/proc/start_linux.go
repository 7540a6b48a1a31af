package proc

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

// StartOf returns a number that tells a running process from the others that have had its pid.
func StartOf(pid int) (int64, error) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return 0, err
	}
	if _, err := parseStat(stat); err != nil {
		return 0, err
	}
	const startTime = 19 // among the fields after the name
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= startTime {
		return 0, errMalformed
	}
	return strconv.ParseInt(fields[startTime], 10, 64)
}
