package cmdline

import (
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// variables are those of a line at some point of it.
type variables struct {
	line     Line
	assigned map[string]string
}

// ownPID stands in a word for $$.
const ownPID = Unknown + "$"

func (v variables) value(name string) string {
	if value, set := v.assigned[name]; set {
		return value
	}
	if n, err := strconv.Atoi(name); err == nil && n > 0 && v.line.Args != nil {
		return Parsed{Operands: v.line.Args}.Operand(n-1, "")
	}
	if v.line.Env != nil {
		if value, set := v.line.Env(name); set {
			return value
		}
	}
	return Unknown
}

// environ shows the variables to package expand.
type environ struct {
	variables
	dir string
	// unset are the names that are taken to have no value.
	unset []string
}

func (environ) Each(func(string, expand.Variable) bool) {}

func (e environ) Get(name string) expand.Variable {
	text := func(value string) expand.Variable { return expand.Variable{Set: true, Kind: expand.String, Str: value} }
	switch {
	case name == "IFS", slices.Contains(e.unset, name):
		return expand.Variable{}
	case name == "$":
		return text(ownPID)
	case name == "PWD" && e.dir != "":
		return text(e.dir)
	case name == "PWD":
		return text(Unknown)
	case (name == "@" || name == "*") && e.line.Args != nil:
		return expand.Variable{Set: true, Kind: expand.Indexed, List: e.line.Args}
	case strings.HasPrefix(name, "HOME "):
		return expand.Variable{} // ~name, which the library looks up
	}
	return text(e.value(name))
}

// defaulted returns the variables whose default a word is taken to stand for.
func (v variables) defaulted(word *syntax.Word) (names []string) {
	if !v.line.takesDefaults || word == nil {
		return nil
	}
	syntax.Walk(word, func(node syntax.Node) bool {
		use, isVariable := node.(*syntax.ParamExp)
		if !isVariable || use.Exp == nil || use.Param == nil {
			return true
		}
		_, isAssigned := v.assigned[use.Param.Value]
		hasDefault := use.Exp.Op == syntax.DefaultUnset || use.Exp.Op == syntax.DefaultUnsetOrNull
		if hasDefault && !isAssigned && v.value(use.Param.Value) == Unknown {
			names = append(names, use.Param.Value)
		}
		return true
	})
	return names
}

// outputOf knows only what $(pwd) gives.
func outputOf(substitution *syntax.CmdSubst, dir string) string {
	if dir == "" || len(substitution.Stmts) != 1 || len(substitution.Stmts[0].Redirs) > 0 {
		return Unknown
	}
	call, isCall := substitution.Stmts[0].Cmd.(*syntax.CallExpr)
	if isCall && len(call.Args) == 1 && call.Args[0].Lit() == "pwd" {
		return dir
	}
	return Unknown
}

func (v variables) config(dir string, word *syntax.Word) *expand.Config {
	config := &expand.Config{
		Env: environ{v, dir, v.defaulted(word)},
		CmdSubst: func(w io.Writer, substitution *syntax.CmdSubst) error {
			_, err := io.WriteString(w, outputOf(substitution, dir))
			return err
		},
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return Unknown, nil },
	}
	if v.line.Globs {
		config.ReadDir2 = os.ReadDir
	}
	return config
}

// fields expands words into the arguments of a command.
func (v variables) fields(dir string, words []*syntax.Word) (argv []string) {
	for _, word := range words {
		expansion := func() ([]string, error) { return expand.Fields(v.config(dir, word), word) }
		argv = append(argv, orUnknown(expansion)...)
	}
	return argv
}

func (v variables) assign(dir string, assignments []*syntax.Assign) {
	for _, a := range assignments {
		if a.Name != nil && !a.Naked {
			v.assigned[a.Name.Value] = v.valueOf(dir, a)
		}
	}
}

func (v variables) valueOf(dir string, a *syntax.Assign) string {
	if a.Append || a.Index != nil || a.Array != nil {
		return Unknown
	}
	return orUnknown(func() ([]string, error) {
		value, err := expand.Literal(v.config(dir, a.Value), a.Value)
		return []string{value}, err
	})[0]
}

// orUnknown also serves where package expand panics, as it does on zsh's own expansions.
func orUnknown(expansion func() ([]string, error)) (fields []string) {
	defer func() {
		if recover() != nil {
			fields = []string{Unknown}
		}
	}()
	fields, err := expansion()
	if err != nil {
		return []string{Unknown}
	}
	return fields
}
