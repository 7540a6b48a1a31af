package profile

import (
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/proc"
)

// watchesVariable is direnv's list of the files that an environment depends on. The person's consent is one of them.
const watchesVariable = "DIRENV_WATCHES"

// direnvCache holds the last export of one .envrc. That may have secrets, so it is private. An empty path is no cache.
type direnvCache struct {
	path string
	env  proc.Env
}

type cachedExport struct {
	Changes export
	Watched []string
	// Stamp covers the watched files, and what the changed variables were before.
	Stamp uint64
	Time  time.Time
}

func (a *Identity) direnvCache(env proc.Env, dir string) direnvCache {
	folder := files.Nearest(dir, ".envrc")
	// With an environment loaded already, direnv itself knows whether that is current.
	if folder == "" || a.Dirs.State == "" || a.Keeps("direnv_cache") || env.Get("DIRENV_DIR") != "" {
		return direnvCache{}
	}
	sum := fnv.New64a()
	sum.Write([]byte(folder))
	return direnvCache{filepath.Join(a.Dirs.State, "direnv", fmt.Sprintf("%016x", sum.Sum64())), env}
}

func (c direnvCache) stamp(cached cachedExport) uint64 {
	sum := fnv.New64a()
	fmt.Fprintln(sum, files.Stamp(cached.Watched))
	for _, name := range slices.Sorted(maps.Keys(cached.Changes)) {
		fmt.Fprintf(sum, "%s=%q\n", name, c.env.Get(name))
	}
	return sum.Sum64()
}

func (c direnvCache) read() (changes export, isCurrent bool) {
	// A person gets fresh tokens with each new terminal, and an agent should not keep stale ones for days.
	const lasts = 8 * time.Hour
	var cached cachedExport
	text, err := files.ReadCache(c.path)
	if err != nil || json.Unmarshal(text, &cached) != nil {
		return nil, false
	}
	return cached.Changes, time.Since(cached.Time).Abs() < lasts && cached.Stamp == c.stamp(cached)
}

func (c direnvCache) write(changes export) {
	cached := cachedExport{Changes: changes, Watched: watchedFiles(changes[watchesVariable]), Time: time.Now()}
	if c.path == "" {
		return
	}
	_ = os.Remove(c.path)
	cached.Stamp = c.stamp(cached)
	if text, err := json.Marshal(cached); err == nil && cached.Watched != nil && files.MakePrivate(filepath.Dir(c.path)) == nil {
		_ = files.WriteCache(c.path, text)
	}
}

// watchedFiles returns nil for a list that is not in direnv's form: JSON, compressed, in base64.
func watchedFiles(value *string) (paths []string) {
	if value == nil {
		return nil
	}
	var list []struct{ Path string }
	text, err := zlib.NewReader(base64.NewDecoder(base64.URLEncoding, strings.NewReader(*value)))
	if err != nil || json.NewDecoder(text).Decode(&list) != nil {
		return nil
	}
	for _, file := range list {
		paths = append(paths, file.Path)
	}
	return paths
}
