package main

// shortcut returns the command for such a line, or nil.
func shortcut(args []string) func() error {
	if len(args) == 0 {
		return nil
	}
	switch rest := args[1:]; args[0] {
	case "init":
		return initShortcut(rest)
	case "guard":
		return guardShortcut(rest)
	case "sudo":
		return func() error { return runSudo(rest) }
	case "output":
		if len(rest) == 0 || len(rest) == 1 && rest[0] == "--json" {
			return (&outputCmd{JSON: len(rest) == 1}).Run
		}
	}
	return nil
}
