package toolenv

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// direnv keeps its records in variables, from which a later direnv knows what is loaded.
const (
	diffVariable = "DIRENV_DIFF"
	dirVariable  = "DIRENV_DIR"
	// watchesVariable lists the files that an environment depends on. The person's consent is one of them.
	watchesVariable = "DIRENV_WATCHES"
)

var recordVariables = []string{diffVariable, dirVariable, watchesVariable, "DIRENV_FILE"}

// diff is what direnv takes back before it loads again.
type diff struct {
	Before map[string]string `json:"p"`
	After  map[string]string `json:"n"`
}

// fillFromDirenv leaves inherited records as they are, since they are true of the inherited variables.
func (c Command) fillFromDirenv(answered export) additions {
	wanted := maps.Clone(answered)
	for _, name := range recordVariables {
		delete(wanted, name)
	}
	var loaded diff
	decodeRecord(c.Env.Get(diffVariable), &loaded)
	if answered.get(dirVariable) == "" || answered.get(dirVariable) == c.Env.Get(dirVariable) {
		// What this .envrc had set, and is missing now, was withheld from the agent on purpose.
		maps.DeleteFunc(wanted, func(name string, _ *string) bool {
			_, wasSet := loaded.After[name]
			return wasSet && mayFill(c.Env, name)
		})
	}
	added := fill(c.Env, wanted, addedSince(loaded.After["PATH"], c.Env.Get("PATH")))
	if !slices.ContainsFunc(recordVariables, func(name string) bool { return !mayFill(c.Env, name) }) {
		maps.Copy(added, c.recordsOf(added, answered))
	}
	return added
}

// addedSince returns the folders that the person has put on PATH after direnv had set it.
func addedSince(loaded, now string) []string {
	if loaded == "" {
		return nil
	}
	earlier := filepath.SplitList(loaded)
	return slices.DeleteFunc(filepath.SplitList(now), func(dir string) bool { return slices.Contains(earlier, dir) })
}

// recordsOf tells a direnv within the command what has been filled in. It calls the .envrc loaded only
// if all of it was. PATH is left out: to take that back would drop the shims, and all that the command adds.
func (c Command) recordsOf(added additions, answered export) additions {
	if answered.get(diffVariable) == "" {
		return nil
	}
	records := additions{}
	if c.tookAll(added, answered) {
		for _, name := range recordVariables {
			if name != diffVariable && answered[name] != nil {
				records[name] = []byte(answered.get(name))
			}
		}
	}
	filled := diff{Before: map[string]string{}, After: map[string]string{}}
	for _, part := range []additions{added, records} {
		for name, value := range part {
			filled.After[name] = string(value)
		}
	}
	delete(filled.After, "PATH")
	records[diffVariable] = encodeRecord(filled)
	return records
}

func (c Command) tookAll(added additions, answered export) bool {
	for name, value := range answered {
		now, isSet := c.Env(name)
		if filled, isFilled := added[name]; isFilled {
			now, isSet = string(filled), true
		}
		isTaken := isSet == (value != nil) && now == answered.get(name)
		if !isTaken && !slices.Contains(recordVariables, name) {
			return false
		}
	}
	return true
}

// watchedFiles reads direnv's list. areCurrent is false if it cannot, or if a file has changed since direnv read it.
func watchedFiles(record string) (paths []string, areCurrent bool) {
	var list []struct {
		Path    string
		Exists  bool
		Modtime int64
	}
	decodeRecord(record, &list)
	for _, file := range list {
		info, err := os.Stat(file.Path)
		if file.Exists != (err == nil) {
			return nil, false
		}
		if file.Exists && info.ModTime().Unix() > file.Modtime {
			return nil, false
		}
		paths = append(paths, file.Path)
	}
	return paths, len(paths) > 0
}

// decodeRecord reads JSON, compressed, in base64. Anything else leaves value empty.
func decodeRecord(record string, value any) {
	if text, err := zlib.NewReader(base64.NewDecoder(base64.URLEncoding, strings.NewReader(record))); err == nil {
		_ = json.NewDecoder(text).Decode(value)
	}
}

func encodeRecord(value diff) []byte {
	var compressed bytes.Buffer
	writer := zlib.NewWriter(&compressed)
	_ = json.NewEncoder(writer).Encode(value)
	_ = writer.Close()
	return base64.URLEncoding.AppendEncode(nil, compressed.Bytes())
}
