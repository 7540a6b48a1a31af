package guard

import (
	"fmt"
	"slices"
	"strings"
)

var pushSyntax = syntax{
	valued: "o",
	long:   "force force-with-lease force-if-includes follow-tags mirror dry-run delete push-option= repo= receive-pack= exec= recurse-submodules=",
}

func (r repo) stash(args []string) *Refusal {
	if !slices.Equal(args, []string{"clear"}) {
		return nil
	}
	list, _ := r.run("stash", "list", "--format=%H")
	if list == "" {
		return nil
	}
	return &Refusal{"git stash clear", fmt.Sprintf("it would drop every stash (%d)", strings.Count(list, "\n")), r.suggest("stash", "list")}
}

func (r repo) push(args []string) *Refusal {
	p := pushSyntax.parse(args)
	what := ""
	switch {
	case p.has("n", "dry-run"):
		return nil
	case p.has("mirror"):
		return &Refusal{"git push --mirror", "it would overwrite or delete every branch and tag of the remote", r.suggest("push", "--all")}
	case p.has("f", "force"):
		what = "git push --force"
	case slices.ContainsFunc(p.operands, func(ref string) bool { return strings.HasPrefix(ref, "+") }):
		what = "git push +ref"
	default:
		return nil
	}
	safer := r.suggest("push", "--force-with-lease")
	for i, operand := range p.operands {
		// A URL may hold a password.
		if i == 0 && strings.Contains(operand, "://") && strings.Contains(operand, "@") {
			operand = "REMOTE"
		}
		safer = append(safer, strings.TrimPrefix(operand, "+"))
	}
	return &Refusal{what, "it would overwrite commits on the remote, including any that others have pushed", safer}
}
