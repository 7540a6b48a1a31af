//go:build editor && linux

package editor

import "github.com/agentsh/agentsh/internal/scratch"

func init() { scratch.NeverCache() }
