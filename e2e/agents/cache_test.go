//go:build agents && linux

package agents

import "github.com/agentsh/agentsh/internal/testutil/scratch"

func init() { scratch.NeverCache() }
