//go:build !windows

package config

import "github.com/agentsh/agentsh/internal/proc"

func withSystemFolders(env proc.Env) proc.Env { return env }

func knownFolders() []string { return nil }
