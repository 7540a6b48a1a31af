// Command idle links the libraries of agentsh and does nothing, to show their share of its start.
package main

import (
	"encoding/json"
	"os"
	"os/exec"

	"github.com/adrg/xdg"
	"github.com/alecthomas/kong"
	"github.com/pelletier/go-toml/v2"
)

func main() {
	if len(os.Args) > 1 {
		var settings struct{ Name string }
		kong.Parse(&settings)
		_, _, _ = toml.Unmarshal(nil, &settings), json.Unmarshal(nil, &settings), exec.Command(xdg.Home).Run()
	}
}
