package effect

import "strconv"

// These types are stored in undo's records, so their JSON must stay.

// Path is a name that is stored as Go quotes it, since JSON holds only valid UTF-8.
type Path string

// MarshalText implements encoding.TextMarshaler.
func (p Path) MarshalText() ([]byte, error) { return []byte(strconv.Quote(string(p))), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Path) UnmarshalText(text []byte) error {
	name, err := strconv.Unquote(string(text))
	*p = Path(name)
	return err
}

// Repository is what a command loses inside git.
type Repository struct {
	Dir    Path     `json:"dir"`  // git's own folder
	Root   Path     `json:"root"` // the work tree; empty for a bare repository
	Refs   []Ref    `json:"refs,omitempty"`
	Staged []Staged `json:"staged,omitempty"`
	// Objects are kept too, for files that name them.
	Objects []string `json:"objects,omitempty"`
	// Guessed: the command is not understood.
	Guessed bool `json:"-"`
}

// StashRef is the name of each stash.
const StashRef = "refs/stash"

// Ref is a branch or a stash.
type Ref struct {
	Name   Path   `json:"name"`
	Object string `json:"object"`
}

// Staged is an entry of the index. The path is from the root.
type Staged struct {
	Path   Path   `json:"path"`
	Mode   string `json:"mode"`
	Object string `json:"object"`
}
