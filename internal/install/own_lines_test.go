package install

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWhatAStartupFileMayDo(t *testing.T) {
	home := t.TempDir()
	write := func(name, text string) string {
		if err := os.WriteFile(filepath.Join(home, name), []byte(text+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(home, name)
	}
	write("env", `case ":$PATH:" in *:/a:*) ;; *) export PATH=/a:$PATH ;; esac`)
	write("hello", "echo hello; (sleep 9 >/dev/null &)")
	block := opener(top) + "\nsource hook\n" + closer(top) + "\n"
	for text, want := range map[string]struct{ onlySets, runsAsItIs bool }{
		"":                                   {true, false},
		"export A=1; [ -n $B ] && alias c=d": {true, false},
		`. "$HOME/env"`:                      {true, false},
		"cd ~":                               {false, false},
		"unknown-program 2>&1 && true":       {false, false},
		"source $PLUGINS/all":                {false, false},
		"if true; then":                      {false, false},
		"set -e; date":                       {false, true},
		"echo $0":                            {false, true},
		"source ~/hello":                     {false, true},
		"exec > >(tee log)":                  {false, true},
		"{ zcompile ~/.zcompdump } >/dev/null &!": {false, true},
	} {
		path := write("rc", "# mine\n"+block+text)
		own := ReadOwnLines(path)
		if !own.FollowTopBlock || own.OnlySet(home) != want.onlySets || own.MustRunAsItIs(home) != want.runsAsItIs {
			t.Errorf("%q: want %+v", text, want)
		}
	}
	if ReadOwnLines(write("rc", "echo first\n"+block)).FollowTopBlock {
		t.Error("a line above the block was missed")
	}
}
