//go:build unix

package toolenv

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// withEnvrc makes an agent whose project has an allowed .envrc.
func withEnvrc(t *testing.T, lines string) *agent {
	a := newAgent(t, "")
	a.allow("work", lines)
	return a
}

func (a *agent) allow(project, lines string) {
	a.Write(project+"/.envrc", "echo >>~/runs\n"+lines+"\n")
	a.Sh("direnv allow " + project)
}

// inheritLoaded starts the agent from a terminal in which direnv has loaded the project.
func (a *agent) inheritLoaded() {
	var loaded map[string]string
	if err := json.Unmarshal([]byte(a.Sh("cd work; direnv export json 2>/dev/null; : >~/runs")), &loaded); err != nil {
		a.t.Fatal(err)
	}
	for name, value := range loaded {
		a.t.Setenv(name, value)
	}
}

// nested returns what a script prints as the agent's next command.
func (a *agent) nested(script string) string {
	within := *a.Home
	within.Env, _ = a.try()
	return within.Sh("bash " + a.Write("nested", script) + " 2>/dev/null")
}

func TestAnEnvrcNeitherOverridesNorUnsets(t *testing.T) {
	a := withEnvrc(t, "export OWN=envrc EMPTY=envrc NEW=envrc; unset KEPT")
	a.inherit("OWN=mine", "EMPTY=", "KEPT=mine")
	a.sees("OWN=mine", "EMPTY=", "KEPT=mine", "NEW=envrc")
}

func TestAnInheritedEnvrcOnlyGainsWhatIsNew(t *testing.T) {
	a := withEnvrc(t, "export DB=shared TOKEN=t OLD=1; PATH_add bin")
	a.inheritLoaded()
	path := os.Getenv("PATH")
	a.inherit("DB=scratch", "PATH=/chosen:"+path)
	_ = os.Unsetenv("TOKEN")
	a.sees("DB=scratch", "TOKEN")
	a.hasRun("while it is current", 0)

	a.allow("work", "export DB=shared TOKEN=t NEW=1; PATH_add more")
	// direnv compares times in whole seconds.
	a.Sh("touch -t 202001010000 work/.envrc")
	for range 2 {
		a.sees("DB=scratch", "TOKEN", "OLD=1", "NEW=1", "PATH=/chosen:"+a.Path("work/more")+":"+path)
	}
	a.hasRun("after a change", 1)

	a.Sh("direnv deny work")
	a.sees("DB=scratch", "OLD=1", "NEW")
}

func TestWhatWasInheritedHoldsInOtherFolders(t *testing.T) {
	a := withEnvrc(t, "export STAGE=work ONLY=work; PATH_add bin")
	a.allow("other", "export STAGE=other MORE=other; PATH_add bin")
	a.inheritLoaded()
	a.dir = "."
	a.sees("STAGE=work", "ONLY=work", "PATH="+os.Getenv("PATH"))
	a.dir = "other"
	a.sees("STAGE=work", "ONLY=work", "MORE=other", "PATH="+a.Path("other/bin")+":"+os.Getenv("PATH"))
	a.sees("DIRENV_DIR=-"+a.Path("work"), "DIRENV_DIFF="+os.Getenv("DIRENV_DIFF"))
	asked := a.nested(`cd other; eval "$(direnv export bash)"; echo $STAGE $ONLY`)
	scratch.Equal(t, "after asking direnv by name", asked, "other\n")
}

func TestADirenvWithinTheCommandKnowsWhatWasFilledIn(t *testing.T) {
	a := withEnvrc(t, `export STAGE=work FLAGS="$FLAGS-x"`)
	a.allow("other", "export STAGE=${STAGE:-other}")
	const reload = `eval "$(direnv export bash)"; echo $STAGE $FLAGS`
	scratch.Equal(t, "in the project", a.nested("cd work; "+reload), "work -x\n")
	a.hasRun("when all was taken", 1)
	scratch.Equal(t, "outside it", a.nested(reload), "\n")
	scratch.Equal(t, "in another", a.nested("direnv exec other printenv STAGE"), "other\n")

	a.inherit("STAGE=mine")
	scratch.Equal(t, "when a part was not taken", a.nested("cd work; "+reload), "work -x\n")
	scratch.Equal(t, "in another then", a.nested("cd other; "+reload), "mine\n")
}

func TestAnEnvrcAppliesOnlyWhileItIsAllowed(t *testing.T) {
	a := newAgent(t, "echo 'export V=yes' >work/.envrc")
	for _, step := range [][2]string{
		{":", "V"},
		{"direnv allow work", "V=yes"},
		{"direnv deny work", "V"},
		{"direnv allow work", "V=yes"},
		{"echo 'export V=two' >work/.envrc", "V"},
		{`mkdir -p .config/direnv; printf '[whitelist]\nprefix = ["%s"]' ~/work >.config/direnv/direnv.toml`, "V=two"},
		{"rm .config/direnv/direnv.toml", "V"},
	} {
		a.Sh(step[0])
		a.sees(step[1])
	}
}

func TestAFailingEnvrcWaitsForAChange(t *testing.T) {
	a := withEnvrc(t, "export V=yes; [ -e ~/mended ] || exit 1")
	a.sees("V", "DIRENV_DIR")
	a.sees("V")
	a.hasRun("of the failing file", 1)
	a.Sh("touch mended; cd work; direnv reload")
	a.sees("V=yes")
}

func TestAFileThatChangesWhileTheEnvrcRunsIsReadAgain(t *testing.T) {
	a := withEnvrc(t, "dotenv; echo V=new >.env")
	a.Sh("echo V=old >work/.env; touch -t 200001010000 work/.env")
	a.sees("V=old")
	a.sees("V=new")
}
