package guard

import (
	"slices"
	"strings"
)

// syntax describes a command's options, as getopt_long and git read them.
type syntax struct {
	valued string // the short options that take a value
	// long lists, with spaces between, the long options that matter and those
	// that take a value, which end in "=". Any may be abbreviated.
	long string
	// inOrder: the first operand ends the options.
	inOrder bool
}

type option struct{ name, value string } // the name has no dashes

type parsed struct {
	options  []option
	operands []string
	// beforeDashes is the number of operands before "--", or -1 without one.
	beforeDashes int
	// leading is the number of options before the first operand.
	leading int
}

func (s syntax) parse(args []string) parsed {
	p := parsed{beforeDashes: -1}
	for i := 0; i < len(args); i++ {
		next := func() string {
			if i++; i < len(args) {
				return args[i]
			}
			return ""
		}
		switch arg := args[i]; {
		case arg == "--":
			p.beforeDashes = len(p.operands)
			p.operands = append(p.operands, args[i+1:]...)
			return p
		case strings.HasPrefix(arg, "--"):
			typed, value, attached := strings.Cut(arg[2:], "=")
			name, valued := strings.CutSuffix(s.complete(typed), "=")
			if valued && !attached {
				value = next()
			}
			p.add(option{name, value})
		case len(arg) > 1 && arg[0] == '-':
			for at := 1; at < len(arg); at++ {
				o := option{name: arg[at : at+1]}
				if strings.Contains(s.valued, o.name) {
					if o.value, at = arg[at+1:], len(arg); o.value == "" {
						o.value = next()
					}
				}
				p.add(o)
			}
		case s.inOrder:
			p.operands = args[i:]
			return p
		default:
			p.operands = append(p.operands, arg)
		}
	}
	return p
}

func (p *parsed) add(o option) {
	if p.options = append(p.options, o); len(p.operands) == 0 {
		p.leading++
	}
}

// asksForHelp leaves out a --help after an operand, which macOS's tools take for a file.
func (p parsed) asksForHelp() bool {
	return parsed{options: p.options[:p.leading]}.has("help", "version")
}

// complete returns the long option that typed is, or is the only start of.
func (s syntax) complete(typed string) string {
	var starts []string
	for name := range strings.FieldsSeq(s.long) {
		if strings.TrimSuffix(name, "=") == typed {
			return name
		}
		if strings.HasPrefix(name, typed) {
			starts = append(starts, name)
		}
	}
	if len(starts) == 1 {
		return starts[0]
	}
	return typed
}

// has reports whether one of the options is given, and not taken back by a later --no-NAME.
func (p parsed) has(names ...string) bool {
	given := false
	for _, o := range p.options {
		if positive, negated := strings.CutPrefix(o.name, "no-"); slices.Contains(names, o.name) {
			given = true
		} else if negated && slices.Contains(names, positive) {
			given = false
		}
	}
	return given
}

// value returns the last value of one of the options.
func (p parsed) value(names ...string) (value string) {
	for _, o := range p.options {
		if slices.Contains(names, o.name) {
			value = o.value
		}
	}
	return value
}
