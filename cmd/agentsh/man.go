package main

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/agentsh/agentsh/internal/install/update"
)

//go:embed reference.roff
var reference string

// manualPage returns agentsh(1).
func manualPage(app *kong.Application, version string) string {
	var b strings.Builder
	summary, rest, _ := strings.Cut(app.Help, "\n")
	fmt.Fprintf(&b, ".TH AGENTSH 1 \"\" \"agentsh %s\" \"User Commands\"\n", escape(version))
	fmt.Fprintf(&b, ".SH NAME\nagentsh \\- %s\n", escape(summary))
	b.WriteString(".SH SYNOPSIS\n.B agentsh\n.I command\n.RI [ flags ]\n")
	prose(&b, rest)
	b.WriteString(".SH COMMANDS\n")
	for _, command := range commands(app) {
		fmt.Fprintf(&b, ".SS agentsh %s\n%s\n", escape(strings.TrimSuffix(command.Summary(), " [flags]")), escape(command.Help))
		for _, flag := range flags(command) {
			fmt.Fprintf(&b, ".TP\n.B %s\n%s\n", escape(flag.String()), escape(flag.Help))
		}
		prose(&b, command.Detail)
	}
	return b.String() + reference
}

// prose writes paragraphs, and keeps the lines of those that are indented.
func prose(b *strings.Builder, text string) {
	for paragraph := range strings.SplitSeq(strings.Trim(text, "\n"), "\n\n") {
		if strings.HasPrefix(paragraph, " ") {
			fmt.Fprintf(b, ".PP\n.EX\n%s\n.EE\n", escape(paragraph))
		} else if paragraph != "" {
			fmt.Fprintf(b, ".PP\n%s\n", escape(paragraph))
		}
	}
}

func escape(text string) string {
	return strings.NewReplacer(`\`, `\e`, "-", `\-`, `"`, `\(dq`, "'", `\(aq`, "~", `\(ti`).Replace(text)
}

func commands(app *kong.Application) []*kong.Node {
	return slices.DeleteFunc(slices.Clone(app.Children), func(n *kong.Node) bool { return n.Hidden })
}

func flags(n *kong.Node) []*kong.Flag {
	return slices.DeleteFunc(slices.Clone(n.Flags), func(f *kong.Flag) bool { return f.Hidden })
}

// choices returns the values that a flag or an argument takes, if they are few.
func choices(v *kong.Value) []string {
	if v.Enum == "" {
		return nil
	}
	return v.EnumSlice()
}

type manCmd struct{}

func (manCmd) Run(context *kong.Context) error {
	_, err := fmt.Print(manualPage(context.Model, update.Version()))
	return err
}
