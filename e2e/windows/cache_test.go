//go:build windows

package windows

import "github.com/agentsh/agentsh/internal/scratch"

func init() { scratch.NeverCache() }
