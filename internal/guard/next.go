package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Another tool's shim may stand between ours and the real program, search PATH
// in its turn, and find ours again. So a shim leaves a trail for the next one:
// the program's name, its own pid, a count, and the programs that were tried.
const trailVariable = "AGENTSH_SHIM_TRAIL"

// longestTrail ends a loop through a wrapper that is no shell script.
const longestTrail = 16

// Next returns the program that a shim stands for, or "", and the environment for it.
//
// If onPath, the shell has found the shim by a search of PATH, which goes on from there.
// wrappedBy reports whether that pid is a shell script that has led to this process.
func Next(name string, onPath bool, wrappedBy func(pid int) bool) (program string, env []string) {
	folders := filepath.SplitList(os.Getenv("PATH"))
	if at := slices.IndexFunc(folders, IsShimDir); onPath && at > 0 {
		folders = slices.Concat(folders[at:], folders[:at])
	}
	var tried []string
	count, trail := 0, filepath.SplitList(os.Getenv(trailVariable))
	if len(trail) > 3 && trail[0] == name {
		pid, _ := strconv.Atoi(trail[1])
		count, _ = strconv.Atoi(trail[2])
		if pid == os.Getpid() || count >= longestTrail || wrappedBy(pid) {
			tried = trail[3:]
		}
	}
	for _, path := range candidates(name, folders) {
		if !slices.Contains(tried, path) && !isSelf(path) {
			trail = slices.Concat([]string{name, strconv.Itoa(os.Getpid()), strconv.Itoa(count + 1)}, tried, []string{path})
			env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, trailVariable+"=") })
			return path, append(env, fmt.Sprint(trailVariable, "=", strings.Join(trail, string(filepath.ListSeparator))))
		}
	}
	return "", nil
}
