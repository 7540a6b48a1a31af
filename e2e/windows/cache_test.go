//go:build windows

package windows

import "github.com/agentsh/agentsh/internal/testutil/scratch"

func init() { scratch.NeverCache() }
