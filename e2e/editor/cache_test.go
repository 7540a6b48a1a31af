//go:build editor && linux

package editor

import "github.com/agentsh/agentsh/internal/testutil/scratch"

func init() { scratch.NeverCache() }
