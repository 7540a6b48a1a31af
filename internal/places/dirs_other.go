//go:build !windows

package places

import "github.com/agentsh/agentsh/internal/detect/proc"

func withSystemFolders(env proc.Env) proc.Env { return env }

func knownFolders() []string { return nil }
