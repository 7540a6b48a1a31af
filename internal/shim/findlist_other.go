//go:build !unix

package shim

import "github.com/agentsh/agentsh/internal/cmdline"

// spoolFindsList leaves the list to the real find, so what it deletes is not kept.
func spoolFindsList(*cmdline.Command) {}
