//go:build unix

package e2e

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

// thaw fills the home with testdata/NAME.txtar, which holds what a release wrote.
//
// A name that ends in / is an empty folder, and "NAME -> TARGET" is a link. "NAME (NOTE, NOTE)" is a file with notes:
//
//	mode 600   its permissions
//	base64     its content is encoded
//	times 9    its content is repeated
//	unended    it has no final newline
//
// In names and contents, these stand for what depends on the place and the day:
//
//	@HOME@                            the home
//	@KEY@                             the name of the work folder among the checkpoints' projects
//	@TIME+2s@, @UNIX+2s@, @HEX+2s@    so long after the start: in RFC 3339, seconds, or hexadecimal nanoseconds
//	@NOW@                             the first seven digits of @HEX+0s@
func (h *home) thaw(name string) {
	start := time.Now().Add(-time.Hour).Truncate(time.Second)
	key := sha256.Sum256([]byte(h.path("work")))
	words := strings.NewReplacer(
		"@HOME@", h.dir,
		"@KEY@", fmt.Sprintf("%x", key[:8]),
		"@NOW@", spellTime("HEX", start)[:7],
	)
	fill := func(text string) string { return words.Replace(fillTimes(text, start)) }
	for _, file := range must(txtar.ParseFile("testdata/" + name + ".txtar")).Files {
		h.thawFile(fill(file.Name), fill(string(file.Data)))
	}
}

var frozenTime = regexp.MustCompile(`@(TIME|UNIX|HEX)\+([0-9.]+s)@`)

func fillTimes(text string, start time.Time) string {
	return frozenTime.ReplaceAllStringFunc(text, func(word string) string {
		parts := frozenTime.FindStringSubmatch(word)
		return spellTime(parts[1], start.Add(must(time.ParseDuration(parts[2]))))
	})
}

func spellTime(form string, at time.Time) string {
	switch form {
	case "UNIX":
		return fmt.Sprint(at.Unix())
	case "HEX":
		return fmt.Sprintf("%016x", at.UnixNano())
	}
	return at.UTC().Format(time.RFC3339Nano)
}

func (h *home) thawFile(header, content string) {
	header, target, isLink := strings.Cut(header, " -> ")
	name, notes, _ := strings.Cut(strings.TrimSuffix(header, ")"), " (")
	path := h.path(name)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	switch {
	case isLink:
		check(os.Symlink(target, path))
	case strings.HasSuffix(name, "/"):
		check(os.MkdirAll(path, 0o755))
	default:
		content, mode := applyNotes(content, notes)
		check(os.Chmod(h.write(name, content), mode))
	}
}

func applyNotes(content, notes string) (string, fs.FileMode) {
	mode := fs.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	for note := range strings.SplitSeq(notes, ", ") {
		switch word, number, _ := strings.Cut(note, " "); word {
		case "mode":
			mode = fs.FileMode(must(strconv.ParseUint(number, 8, 32)))
		case "base64":
			content = string(must(base64.StdEncoding.DecodeString(content)))
		case "times":
			content = strings.Repeat(content, must(strconv.Atoi(number)))
		case "unended":
			content = strings.TrimSuffix(content, "\n")
		}
	}
	return content, mode
}

// frozenRepository makes the very commit on which the git objects in the fixtures build.
func (h *home) frozenRepository() {
	h.with("GIT_AUTHOR_DATE=2026-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2026-01-01T00:00:00Z").repository()
}

// renewHook writes today's hook as an update does, and leaves the blocks as they are.
func (h *home) renewHook(shell string) {
	h.t.Helper()
	h.succeed("agentsh", "init", shell)
}
