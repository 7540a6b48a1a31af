//go:build agents && linux

package agents

import "github.com/agentsh/agentsh/internal/scratch"

func init() { scratch.NeverCache() }
