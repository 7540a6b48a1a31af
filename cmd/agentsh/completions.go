package main

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/agentsh/agentsh/shells"
)

var (
	//go:embed completion.bash
	bashScript string
	//go:embed completion.zsh
	zshScript string
)

// Completion returns the completion script for zsh, bash or fish.
func Completion(app *kong.Application, shell string) string {
	quote := shells.Named(shell).Quote
	switch shell {
	case "zsh":
		return zshCompletion(app, quote)
	case "bash":
		return bashCompletion(app, quote)
	}
	return fishCompletion(app, quote)
}

func bashCompletion(app *kong.Application, quote func(string) string) string {
	var names, table []string
	add := func(after string, words []string) { table = append(table, quote(after+":"+strings.Join(words, " "))) }
	for _, command := range commands(app) {
		names = append(names, command.Name)
		words := []string{"--help"}
		for _, flag := range flags(command) {
			if words = append(words, "--"+flag.Name); !flag.IsBool() {
				add(command.Name+" --"+flag.Name, choices(flag.Value))
			}
		}
		for _, argument := range command.Positional {
			words = append(words, choices(argument)...)
		}
		add(command.Name, words)
	}
	add("", append(names, "--help", "--version"))
	return strings.Replace(bashScript, "@TABLE@", strings.Join(table, "\n\t\t"), 1)
}

func zshCompletion(app *kong.Application, quote func(string) string) string {
	action := func(v *kong.Value) string {
		if values := choices(v); values != nil {
			return ":" + v.Name + ":(" + strings.Join(values, " ") + ")"
		}
		return ":" + v.Name + ":_files"
	}
	var names, table []string
	for _, command := range commands(app) {
		names = append(names, quote(command.Name+":"+command.Help))
		add := func(spec string) { table = append(table, quote(command.Name+" "+spec)) }
		add("--help[Show help.]")
		for _, flag := range flags(command) {
			if flag.IsBool() {
				add("--" + flag.Name + "[" + flag.Help + "]")
			} else {
				add("--" + flag.Name + "=[" + flag.Help + "]" + action(flag.Value))
			}
		}
		for _, argument := range command.Positional {
			if argument.IsCumulative() {
				add("*:: :_normal")
			} else {
				add(action(argument))
			}
		}
	}
	return strings.NewReplacer("@COMMANDS@", strings.Join(names, "\n    "), "@TABLE@", strings.Join(table, "\n    ")).Replace(zshScript)
}

func fishCompletion(app *kong.Application, quote func(string) string) string {
	var b strings.Builder
	for _, command := range commands(app) {
		fmt.Fprintf(&b, "complete -c agentsh -f -n __fish_use_subcommand -a %s -d %s\n", command.Name, quote(command.Help))
		within := "complete -c agentsh -n '__fish_seen_subcommand_from " + command.Name + "'"
		for _, flag := range flags(command) {
			takes := ""
			if values := choices(flag.Value); values != nil {
				takes = " -x -a " + quote(strings.Join(values, " "))
			} else if !flag.IsBool() {
				takes = " -r"
			}
			fmt.Fprintf(&b, "%s -l %s%s -d %s\n", within, flag.Name, takes, quote(flag.Help))
		}
		for _, argument := range command.Positional {
			if values := choices(argument); values != nil {
				fmt.Fprintf(&b, "%s -f -a %s\n", within, quote(strings.Join(values, " ")))
			}
		}
	}
	return b.String()
}
