package cmdline

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentsh/agentsh/internal/detect/proc"
)

// Line is text for a shell, of any length.
type Line struct {
	Text string
	// Dir is where the shell is, as a real path, or empty if that is not known.
	Dir string
	// Args are $1 and those after it. With nil they are Unknown.
	Args []string
	// Env gives the variables that the text does not set. Any other is Unknown.
	Env proc.Env
	// Globs are expanded only if this is set, since that reads folders.
	Globs bool
	// IsFragment: the text may stop in the middle of an if or a loop, as one line of a file does.
	IsFragment bool

	// guesses is set by WithGuesses.
	guesses bool
	// takesDefaults is set by WithDefaults.
	takesDefaults bool
	// trees is set by ParsedOnce.
	trees map[source]tree
}

type source struct {
	text       string
	isFragment bool
}

type tree struct {
	statements []*syntax.Stmt
	whole      bool
}

// ParsedOnce returns the line for a caller with several questions. Its text, and each that it gives to
// eval or `sh -c`, is parsed for the first question that needs it. Its copies share that, so they are
// for one goroutine.
func (l Line) ParsedOnce() Line {
	l.trees = map[source]tree{}
	return l
}

func (l Line) parse(text string) (statements []*syntax.Stmt, whole bool) {
	key := source{text, l.IsFragment}
	parsed, isKnown := l.trees[key]
	if !isKnown {
		parsed.statements, parsed.whole = parse(text, l.IsFragment)
	}
	if l.trees != nil {
		l.trees[key] = parsed
	}
	return parsed.statements, parsed.whole
}

// Mentions is a quick test of the text and the arguments, which spares most lines the parser.
func (l Line) Mentions(parts ...string) bool {
	holds := func(text string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
	}
	return holds(l.Text) || slices.ContainsFunc(l.Args, holds)
}

// Commands returns every command that the line may run, in the order written: those
// of both branches, of substitutions, of functions and of `eval` too. The head of a `for` or
// a `select` counts as a command of that name. If a part of the text cannot be read, it returns
// the commands before that part, and false.
func (l Line) Commands() (commands []Command, whole bool) {
	w := l.walk()
	return w.commands, w.whole
}

func (l Line) walk() *walker {
	w := &walker{variables: variables{line: l, assigned: map[string]string{}}, dir: l.Dir, whole: true}
	w.text(l.Text)
	return w
}

// Unwrapped returns the commands that can be read, each followed by those that it starts.
func (l Line) Unwrapped() []Command {
	commands, _ := l.Commands()
	commands, _ = unwrap(commands, l, MaxNesting)
	return commands
}

// parse returns the statements up to the first that neither bash nor zsh could read.
func parse(text string, isFragment bool) (longest []*syntax.Stmt, whole bool) {
	for _, language := range []syntax.LangVariant{syntax.LangBash, syntax.LangZsh} {
		parser := syntax.NewParser(syntax.Variant(language))
		if isFragment {
			const mostMissingWords = 8
			syntax.RecoverErrors(mostMissingWords)(parser)
		}
		statements, err := parseAll(parser, strings.NewReader(strings.ToValidUTF8(text, Unknown)))
		if err == nil {
			return statements, true
		}
		if len(statements) > len(longest) {
			longest = statements
		}
	}
	return longest, false
}

func parseAll(parser *syntax.Parser, text io.Reader) (statements []*syntax.Stmt, first error) {
	for statement, err := range parser.StmtsSeq(text) {
		if first == nil && err != nil {
			first = err
		} else if first == nil {
			statements = append(statements, statement)
		}
	}
	return statements, first
}

// walker goes through a line as a shell would, and keeps track of cd and of assignments.
type walker struct {
	variables
	dir string
	// previous is where `cd -` leads, and pushed where `popd` does, the next last.
	previous string
	pushed   []string
	// standing are the assignments so far that outlast their command.
	standing []string
	// streams holds what the enclosing statements have redirected.
	streams  Command
	commands []Command
	whole    bool
	evals    int
	// evaluated are the outermost of the texts that eval has been given.
	evaluated []evaluation
}

func (w *walker) text(text string) {
	statements, whole := w.line.parse(text)
	w.whole = w.whole && whole
	start := w.dir
	for _, statement := range statements {
		w.statement(statement)
	}
	if !w.whole && w.line.guesses {
		w.guess(text, start)
	}
}

// inside visits what a node holds.
func (w *walker) inside(parent syntax.Node) {
	syntax.Walk(parent, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			w.statement(node)
			return false
		case *syntax.CmdSubst:
			w.inSubshell(node.Stmts...)
			return false
		case *syntax.ProcSubst:
			w.inSubshell(node.Stmts...)
			return false
		case *syntax.WordIter:
			w.assigned[node.Name.Value] = Unknown
		}
		return true
	})
}

func (w *walker) inSubshell(statements ...*syntax.Stmt) {
	dir, previous, pushed := w.dir, w.previous, w.pushed
	standing, wasInSubshell := w.standing, w.streams.InSubshell
	w.streams.InSubshell = true
	for _, statement := range statements {
		w.statement(statement)
	}
	w.dir, w.previous, w.pushed = dir, previous, pushed
	w.standing, w.streams.InSubshell = standing, wasInSubshell
}

func (w *walker) statement(s *syntax.Stmt) {
	outer := w.streams
	defer func() { w.streams = outer }()
	for _, redirect := range s.Redirs {
		w.inside(redirect)
		w.redirect(redirect)
	}
	w.streams.InOpenJob = w.streams.InOpenJob || isOpenJob(s)
	w.streams.InSubshell = w.streams.InSubshell || s.Background
	switch command := s.Cmd.(type) {
	case nil:
		w.add(":")
	case *syntax.CallExpr:
		w.inside(command)
		w.call(command)
	case *syntax.DeclClause:
		w.inside(command)
		w.assignForGood(command.Args)
	case *syntax.Subshell:
		w.inSubshell(command.Stmts...)
	case *syntax.BinaryCmd:
		w.pair(command)
	case *syntax.ForClause:
		w.loop(command)
		w.inside(command)
	default:
		w.inside(command)
	}
}

func (w *walker) loop(loop *syntax.ForClause) {
	head := []string{"for"}
	if loop.Select {
		head[0] = "select"
	}
	if over, isList := loop.Loop.(*syntax.WordIter); isList {
		w.add(append(head, w.fields(w.dir, over.Items)...)...)
	}
}

func (w *walker) pair(pair *syntax.BinaryCmd) {
	if pair.Op != syntax.Pipe && pair.Op != syntax.PipeAll {
		w.statement(pair.X)
		w.statement(pair.Y)
		return
	}
	w.inSubshell(pair.X)
	w.streams.HasInput = true
	w.inSubshell(pair.Y)
}

func (w *walker) redirect(r *syntax.Redirect) {
	target := r.Word.Lit()
	op := r.Op
	// `>&file` is `&>file`.
	if op == syntax.DplOut && strings.Trim(target, "0123456789-") != "" {
		op = syntax.RdrAll
	}
	switch op {
	case syntax.RdrIn, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		isStdin := r.N == nil || r.N.Value == "0"
		staysTheSame := target == "0" || target == "/dev/stdin"
		w.streams.HasInput = w.streams.HasInput || isStdin && !staysTheSame
	case syntax.DplOut:
	default:
		if !strings.HasPrefix(target, "/dev/") {
			w.streams.Output = cmp.Or(strings.Join(w.fields(w.dir, []*syntax.Word{r.Word}), " "), Unknown)
			w.streams.Appends = op == syntax.AppOut || op == syntax.AppAll
			opened := Write{Dir: w.dir, Word: w.streams.Output, IsSure: true, IsPath: true}
			w.streams.Redirections = append(slices.Clip(w.streams.Redirections), opened)
		}
	}
}

func (w *walker) add(argv ...string) {
	command := w.streams.With(argv...)
	command.Dir = w.dir
	w.commands = append(w.commands, command)
}

func (w *walker) call(call *syntax.CallExpr) {
	argv := w.fields(w.dir, call.Args)
	if len(argv) == 0 {
		w.assignForGood(call.Assigns)
		return
	}
	w.add(argv...)
	w.commands[len(w.commands)-1].Assigned = w.standingAnd(call.Assigns)
	if argv[0] == "builtin" || argv[0] == "command" {
		argv = argv[min(1, len(argv)-1):]
	}
	switch argv[0] {
	case "cd":
		w.cd(argv[1:])
	case "pushd":
		w.pushd(argv[1:])
	case "repeat", "foreach":
		w.whole = false // the parser takes these loops of zsh for commands
	case "popd":
		w.popd(argv[1:])
	case "read":
		for _, name := range argv[1:] {
			w.assigned[name] = Unknown
		}
	case "eval":
		if w.evals++; w.evals <= MaxNesting {
			w.eval(strings.Join(argv[1:], " "), call.Args[len(call.Args)-1])
		}
	}
}

func (w *walker) assignForGood(assignments []*syntax.Assign) {
	const mostStanding = 64 // each command holds them, and a startup file may have thousands
	all := w.standingAnd(assignments)
	w.standing = all[max(0, len(all)-mostStanding):]
	w.assign(w.dir, assignments)
}

func (w *walker) standingAnd(assignments []*syntax.Assign) []string {
	all := slices.Clip(w.standing)
	for _, a := range assignments {
		if a.Name == nil || a.Naked {
			continue
		}
		value := w.valueOf(w.dir, a)
		if !IsKnown(value) {
			value += variablesIn(a) // their names say something of it, as in $TEST_URL
		}
		all = append(all, a.Name.Value+"="+value)
	}
	return all
}

func variablesIn(a *syntax.Assign) (names string) {
	syntax.Walk(a, func(node syntax.Node) bool {
		if use, isVariable := node.(*syntax.ParamExp); isVariable && use.Param != nil {
			names += "$" + use.Param.Value
		}
		return true
	})
	return names
}

func (w *walker) cd(args []string) {
	next := w.previous
	if target := (Syntax{}).Parse(args).Operand(0, w.value("HOME")); target != "-" {
		next = enter(w.dir, target)
	}
	w.previous, w.dir = w.dir, next
}

func (w *walker) pushd(args []string) {
	from := w.dir
	w.cd(args)
	if isPlain := len(args) == 1 && !IsOption(args[0]) && w.dir != ""; isPlain {
		w.pushed = append(slices.Clip(w.pushed), from)
	} else {
		w.pushed = nil // it may have failed, or turned the stack
	}
}

func (w *walker) popd(args []string) {
	w.previous = w.dir
	if last := len(w.pushed) - 1; last >= 0 && len(args) == 0 {
		w.dir, w.pushed = w.pushed[last], w.pushed[:last]
	} else {
		w.dir, w.pushed = "", nil
	}
}

// enter returns the real path of the folder that `cd target` leads to from dir, or "".
func enter(dir, target string) string {
	if !filepath.IsAbs(target) {
		if dir == "" {
			return ""
		}
		target = filepath.Join(dir, target)
	}
	real, _ := filepath.EvalSymlinks(target)
	if info, err := os.Stat(real); err != nil || !info.IsDir() {
		return ""
	}
	return real
}

// Folders returns the known folders that the commands run in, each once.
func Folders(commands []Command) (folders []string) {
	for _, command := range commands {
		if command.Dir != "" && !slices.Contains(folders, command.Dir) {
			folders = append(folders, command.Dir)
		}
	}
	return folders
}

// Unwrap returns the commands, each followed by those that it starts as a launcher or as `sh -c`.
func Unwrap(commands []Command, env proc.Env) (all []Command, whole bool) {
	return unwrap(commands, Line{Env: env}, MaxNesting)
}

// MaxNesting bounds sudo within sudo, and lines that lead to themselves.
const MaxNesting = 16

// unwrap reads the lines that it meets as outer is read.
func unwrap(commands []Command, outer Line, depth int) (all []Command, whole bool) {
	const mostCommands = 10000
	whole = true
	for _, command := range commands {
		if depth == 0 || len(all) > mostCommands {
			return all, false
		}
		inner, innerWhole := startedBy(command, outer)
		inner, deeperWhole := unwrap(inner, outer, depth-1)
		all = append(append(all, command), inner...)
		whole = whole && innerWhole && deeperWhole
	}
	return all, whole
}

func startedBy(c Command, outer Line) (inner []Command, whole bool) {
	if launched, found := Launched(c); found {
		return []Command{launched}, true
	}
	if line, found := LineOf(c); found {
		line.Env = outer.Env
		line.guesses = outer.guesses
		line.trees = outer.trees
		return line.Commands()
	}
	return nil, true
}

// LineOf returns the line of a command such as `sh -c LINE NAME ARG...`.
func LineOf(c Command) (line Line, found bool) {
	operands, isText := c.ShellOperands()
	if !IsShell(c.Program()) || !isText || len(operands) == 0 {
		return line, false
	}
	return Line{Text: operands[0], Dir: c.Dir, Args: operands[min(2, len(operands)):]}, true
}
