package guard

import (
	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/places"
)

var chmodSyntax = cmdline.Syntax{Long: "recursive reference= from= dereference no-dereference help version verbose"}

func notRecursive(args []string) bool { return !chmodSyntax.Parse(args).Has("R", "recursive") }

// chmodOrChown destroys no file. But no undo could mend the modes of a whole system or home.
func chmodOrChown(g *Guard, c cmdline.Command) (e effect.Effect) {
	p, isChmod := chmodSyntax.Parse(c.Args()), c.Program() == "chmod"
	if notRecursive(c.Args()) || p.AsksForHelp() {
		return e
	}
	// The first operand is the mode or the owner, unless that came as --reference
	// or, like "-w", looked like an option.
	operands := p.Operands
	if len(operands) > 0 && !p.Has("reference") && (!isChmod || !p.Has("r", "w", "x", "X", "s", "t")) {
		operands = operands[1:]
	}
	r := places.Resolver{Dir: c.Dir}
	resolve := r.Named
	if isChmod && !p.Has("P", "h") || p.Has("H", "L") {
		resolve = r.Followed
	}
	changed := "owner"
	if isChmod {
		changed = "permissions"
	}
	var standard places.Set
	standard.AddStandard(g.Dirs, nil)
	for _, operand := range operands {
		if place, exact := standard.LostWith(resolve(operand)); exact && place.Kind != places.Personal {
			e.Harm = &effect.Harm{What: c.Program() + " -R", Loss: "it would overwrite the " + changed + " of every file in " + place.String()}
			break
		}
	}
	return e
}
