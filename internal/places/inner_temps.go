package places

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

// Some sandboxes have a temporary directory inside the usual one, and can write nowhere else. Their stand-ins
// are found without listing the usual one, which may hold thousands of folders: by a pointer, or by a known name.

// pointers is the store of the files that each hold the path of such a directory.
const pointers = "stand-ins"

// innerTemps returns those that are known, whether they exist or not.
func (d Dirs) innerTemps() (temps []string) {
	for _, temp := range d.Temps() {
		// Claude Code's sandbox can leave no pointer.
		temps = append(temps, filepath.Join(temp, "claude"), filepath.Join(temp, fmt.Sprint("claude-", os.Geteuid())))
	}
	for _, pointer := range d.pointerFiles() {
		if temp := pointedToBy(pointer); filepath.IsAbs(temp) {
			temps = append(temps, temp)
		}
	}
	return temps
}

func pointedToBy(pointer string) string {
	temp, _ := files.ReadCache(pointer)
	return string(temp)
}

func (d Dirs) pointerFiles() (paths []string) {
	var states []string
	if d.State != "" {
		states = append(states, d.State)
	}
	for _, temp := range d.Temps() {
		if spare := files.Spare(temp, d.Home); isPrivateSpare(spare) {
			states = append(states, spare)
		}
	}
	for _, state := range states {
		dir := filepath.Join(state, pointers)
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			// A name with a dot is still being written.
			if !strings.HasPrefix(entry.Name(), ".") {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return paths
}

// pointTo leaves a pointer for those who know only the temporary directory around this one.
func (d Dirs) pointTo(temp string) {
	temp = filepath.Clean(temp)
	isAround := func(outer string) bool { return outer != temp && files.Same(outer, filepath.Dir(temp)) }
	at := slices.IndexFunc(d.Temps(), isAround)
	if at < 0 || slices.Contains(d.innerTemps(), temp) {
		return
	}
	write := func(state string) error {
		dir := filepath.Join(state, pointers)
		if err := files.MakePrivate(dir); err != nil {
			return err
		}
		return files.WriteCache(filepath.Join(dir, fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(temp)))), []byte(temp))
	}
	if d.State != "" && write(d.State) == nil {
		return
	}
	if spare, err := files.MakeSpare(d.Temps()[at], d.Home); err == nil {
		_ = write(spare)
	}
}

// FindStandIns lists the temporary directories. It leaves a pointer to each inner one
// that has a stand-in, and takes away the pointers to those that are gone.
func (d Dirs) FindStandIns() {
	for _, pointer := range d.pointerFiles() {
		if !files.Exists(files.Spare(pointedToBy(pointer), d.Home)) {
			_ = os.Remove(pointer)
		}
	}
	for _, temp := range d.Temps() {
		for _, spare := range Glob(temp, filepath.Join("*", files.Spare("", d.Home))) {
			if isPrivateSpare(spare) {
				d.pointTo(filepath.Dir(filepath.Dir(spare)))
			}
		}
	}
}
