//go:build unix

package toolenv

import "testing"

// withMise makes an agent with a mise that shows ~/trust, and like one in CI runs whatever it is asked to.
func withMise(t *testing.T, script string) *agent {
	a := newAgent(t, "echo '~/work: trusted' >trust\n"+script)
	a.Write("bin/mise", `#!/bin/sh
case $1 in
trust) cat ~/trust ;;
env) echo >>~/runs; echo '{"V": "mise", "OWN": "mise"}' ;;
esac
`)
	return a
}

func TestWhichFilesNeedMisesTrust(t *testing.T) {
	const list, template = "echo node 18 >", "echo 'node {{exec(command=1)}}' >"
	const untrusted, inner = "~/work: untrusted", "~/work: trusted\n~/work/sub: untrusted"
	for _, c := range []struct{ title, script, shown, want string }{
		{"a plain list", list + ".tool-versions", untrusted, "V=mise"},
		{"a list with a template", template + ".tool-versions", untrusted, "V"},
		{"that list, trusted", template + ".tool-versions", "~/work: trusted", "V=mise"},
		{"a config", "touch mise.toml", untrusted, "V"},
		{"a config, with nothing shown", "touch mise.toml", "", "V"},
		{"a config beside a list", list + ".tool-versions; touch mise.toml", untrusted, "V"},
		{"a config above a list", list + "sub/.tool-versions; touch .mise.test.toml", untrusted, "V"},
		{"a part of one", list + ".tool-versions; mkdir -p .mise/conf.d; touch .mise/conf.d/a.toml", untrusted, "V"},
		{"a list below a trusted config", list + "sub/.tool-versions; touch mise.toml", inner, "V=mise"},
		{"a config below one", "touch mise.toml sub/mise.toml", inner, "V"},
		{"the person's own", list + ".tool-versions; mkdir -p ~/.config/mise; touch ~/.config/mise/config.toml",
			untrusted, "V=mise"},
	} {
		t.Run(c.title, func(t *testing.T) {
			a := withMise(t, "cd work; "+c.script)
			a.Write("trust", c.shown+"\n")
			a.dir = "work/sub"
			a.inherit("OWN=")
			a.sees(c.want, "OWN=")
		})
	}
}

func TestConfigsOfOtherNamesNeedTrustToo(t *testing.T) {
	a := withMise(t, "echo node 18 >work/.tool-versions; echo '~/work: untrusted' >trust")
	a.inherit("MISE_OVERRIDE_CONFIG_FILENAMES=other.toml")
	a.sees("V")
}

func TestTrustIsAskedEachTimeIfMisesStateIsNotFound(t *testing.T) {
	a := withMise(t, "touch work/mise.toml")
	a.sees("V=mise")
	a.Write("trust", "~/work: untrusted\n")
	a.sees("V")
}

func TestWhichOfMisesAnswersAreReused(t *testing.T) {
	for config, runs := range map[string]int{
		"[tools]\nnode = '18'\npython = ['3.12', '3.11']":                 1,
		"[env]\nA = '{{config_root}}/{{ env.B }}'\nC = 1\n_.path = ['b']": 1,
		"[env]\n_.file = '.env'\n[tasks.a]\nrun = '{{arg()}}'":            1,
		"[env]\nA = \"{{exec(command='date')}}\"":                         2,
		"[env]\n_.source = 'env.sh'":                                      2,
		"[env]\n_.file = '*.env'":                                         2,
		"[[env]]\n_.file = '.env'":                                        2,
		"[tools]\npython = {version = '3', virtualenv = 'v'}":             2,
		"[settings]\nenv_file = '.env'":                                   2,
		"[unheard_of]":                                                    2,
	} {
		t.Run(config, func(t *testing.T) {
			a := withMise(t, "")
			a.Write("work/mise.toml", config)
			a.sees("V=mise")
			a.dir = "work/sub"
			a.sees("V=mise")
			a.hasRun("of two commands", runs)
		})
	}
}

func TestWhatMakesMisesAnswerStale(t *testing.T) {
	a := withMise(t, `printf '[env]\n_.file = ".env"\n' >work/mise.toml`)
	for i, change := range []string{
		":",
		"echo A=1 >work/.env",
		"echo 'B = 2' >>work/mise.toml",
		"touch work/mise.local.toml",
		"touch work/mise.lock",
		"echo 18 >work/.nvmrc",
		"mkdir -p .config/mise; touch .config/mise/config.toml",
		"mkdir -p .local/share/mise/installs/node/18; touch -t 200001010000 .local/share/mise/installs/node",
		"mkdir .local/share/mise/installs/node/20",
		"mkdir -p .local/state/mise/ignored-configs",
	} {
		a.Sh(change)
		a.sees("V=mise")
		a.sees("V=mise")
		a.hasRun("after "+change, i+1)
	}
}
