package patch

import (
	"os"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
)

// OfFiles returns the change of a file that no tree holds, from the places of its two versions. "" is for none.
func OfFiles(name, before, after string) FileChange {
	f := FileChange{Change: checkpoint.Change{Path: name}}
	var old, now []byte
	var err, errNow error
	f.Before, old, err = load(before)
	f.After, now, errNow = load(after)
	if err != nil || errNow != nil {
		f.Note = "too large, or one of its versions is not kept"
		return f
	}
	f.fillWith(old, now)
	return f
}

func load(place string) (e checkpoint.Entry, content []byte, err error) {
	if place == "" {
		return e, nil, nil
	}
	if target, err := os.Readlink(place); err == nil {
		return checkpoint.Entry{Kind: checkpoint.Link}, []byte(target), nil
	}
	status := checkpoint.StatusOf(place)
	content, err = files.ReadUpTo(place, LargestText)
	return checkpoint.Entry{Kind: checkpoint.File, Mode: status.Mode, Size: status.Size}, content, err
}
