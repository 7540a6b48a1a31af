package main

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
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
