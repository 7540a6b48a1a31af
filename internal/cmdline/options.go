package cmdline

import (
	"slices"
	"strings"
)

// Syntax describes a program's options, as getopt_long and git read them.
type Syntax struct {
	// Flags and Valued are the short options without and with a value.
	Flags, Valued string
	// Long lists the long options, with spaces between. Those that take a value end
	// in "=". Any may be abbreviated.
	Long string
	// InOrder: the first operand ends the options.
	InOrder bool
}

// Option is one option as it was given. The name has no dashes.
type Option struct{ Name, Value string }

// Parsed are the arguments of a command.
type Parsed struct {
	Options  []Option
	Operands []string
	// BeforeDashes is the number of operands before "--", or -1 without one.
	BeforeDashes int
	// HasUnknown: there is an option that the syntax does not list.
	HasUnknown bool
	// leading is the number of options before the first operand.
	leading int
}

// IsOption reports whether a word starts as an option does.
func IsOption(word string) bool { return len(word) > 1 && word[0] == '-' }

// Parse takes an unknown option to have no value.
func (s Syntax) Parse(args []string) Parsed {
	return (&optionReader{syntax: s, rest: args}).read()
}

// ParseWithValues takes the word after an unknown option for its value.
func (s Syntax) ParseWithValues(args []string) Parsed {
	return (&optionReader{syntax: s, rest: args, unknownIsValued: true}).read()
}

type optionReader struct {
	syntax          Syntax
	unknownIsValued bool
	rest            []string
	parsed          Parsed
}

// next takes a word, or returns "" at the end.
func (r *optionReader) next() (word string) {
	if len(r.rest) > 0 {
		word, r.rest = r.rest[0], r.rest[1:]
	}
	return word
}

func (r *optionReader) read() Parsed {
	p := &r.parsed
	p.BeforeDashes = -1
	for len(r.rest) > 0 {
		switch arg := r.next(); {
		case arg == "--":
			p.BeforeDashes = len(p.Operands)
			p.Operands = append(p.Operands, r.rest...)
			return *p
		case strings.HasPrefix(arg, "--"):
			r.long(arg[2:])
		case IsOption(arg):
			r.short(arg[1:])
		case r.syntax.InOrder:
			p.Operands = append([]string{arg}, r.rest...)
			return *p
		default:
			p.Operands = append(p.Operands, arg)
		}
	}
	return *p
}

func (r *optionReader) long(text string) {
	typed, value, attached := strings.Cut(text, "=")
	listed, known := r.syntax.complete(typed)
	name, valued := strings.CutSuffix(listed, "=")
	if !attached && (valued || !known && r.unknownIsValued) {
		value = r.next()
	}
	r.add(Option{name, value}, known)
}

func (r *optionReader) short(letters string) {
	for letters != "" {
		name := letters[:1]
		letters = letters[1:]
		valued := strings.Contains(r.syntax.Valued, name)
		known := valued || strings.Contains(r.syntax.Flags, name)
		switch {
		case valued && letters != "":
			r.add(Option{name, letters}, known)
			return
		case valued, !known && r.unknownIsValued && letters == "":
			r.add(Option{name, r.next()}, known)
		default:
			r.add(Option{Name: name}, known)
		}
	}
}

func (r *optionReader) add(o Option, known bool) {
	p := &r.parsed
	p.Options = append(p.Options, o)
	p.HasUnknown = p.HasUnknown || !known
	if len(p.Operands) == 0 {
		p.leading++
	}
}

// complete returns the long option that typed is, or is the only start of.
func (s Syntax) complete(typed string) (name string, known bool) {
	var starts []string
	for listed := range strings.FieldsSeq(s.Long) {
		switch name := strings.TrimSuffix(listed, "="); {
		case typed == name:
			return listed, true
		case typed == "no-"+name:
			return typed, true
		case strings.HasPrefix(name, typed):
			starts = append(starts, listed)
		}
	}
	if len(starts) == 1 {
		return starts[0], true
	}
	return typed, false
}

// AsksForHelp leaves out a --help after an operand, which macOS's tools take for a file.
func (p Parsed) AsksForHelp() bool {
	return Parsed{Options: p.Options[:p.leading]}.Has("help", "version")
}

// Has reports whether one of the options is given, and not taken back by a later --no-NAME.
func (p Parsed) Has(names ...string) bool {
	given := false
	for _, o := range p.Options {
		if positive, negated := strings.CutPrefix(o.Name, "no-"); slices.Contains(names, o.Name) {
			given = true
		} else if negated && slices.Contains(names, positive) {
			given = false
		}
	}
	return given
}

// Last returns the last of the options that is given, or the zero Option.
func (p Parsed) Last(names ...string) (last Option) {
	for _, o := range p.Options {
		if slices.Contains(names, o.Name) {
			last = o
		}
	}
	return last
}

// Operand returns the operand at an index, or the fallback if there are too few.
func (p Parsed) Operand(index int, fallback string) string {
	if index < len(p.Operands) {
		return p.Operands[index]
	}
	return fallback
}
