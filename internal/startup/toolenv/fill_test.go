//go:build unix

package toolenv

import (
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestWhereANewFolderComesOnPath(t *testing.T) {
	h := scratch.New(t, "mkdir -p venv/bin; touch venv/pyvenv.cfg")
	venv := h.Path("venv/bin")
	for _, c := range []struct{ title, variables, inherited, wanted, want string }{
		{"first", "", "/a:/bin", "/x:/y:/a:/bin", "/x:/y:/a:/bin"},
		{"between and last", "", "/a:/bin", "/a:/x:/bin:/y", "/a:/x:/bin:/y"},
		{"none is dropped or moved", "", "/a::/b:/a:/bin", "/x:/b:/a", "/x:/a::/b:/a:/bin"},
		{"none is new", "", "/a:/bin", "/bin::/a", ""},
		{"a virtual environment", "VIRTUAL_ENV=/v", "/v/bin:/a:/bin", "/x:/v/bin:/a:/bin", "/v/bin:/x:/a:/bin"},
		{"one that is only on PATH", "", venv + ":/bin", "/x:/bin", venv + ":/x:/bin"},
		{"one that was not put first", "VIRTUAL_ENV=/v", "/bin:/v/bin", "/x:/bin", "/x:/bin:/v/bin"},
		{"conda", "CONDA_PREFIX=/c CONDA_DEFAULT_ENV=ml", "/c/bin:/bin", "/x:/bin", "/c/bin:/x:/bin"},
		{"conda's base", "CONDA_PREFIX=/c CONDA_DEFAULT_ENV=base", "/c/bin:/bin", "/x:/bin", "/x:/c/bin:/bin"},
		{"nvm", "NVM_BIN=/n/bin", "/n/bin:/bin", "/x:/bin", "/n/bin:/x:/bin"},
		{"a home that the tool may not change", "JAVA_HOME=/j", "/j/bin:/bin", "/x:/bin", "/j/bin:/x:/bin"},
		{"a home that it does not set", "GOPATH=/g", "/g/bin:/bin", "/x:/bin", "/x:/g/bin:/bin"},
		{"a name in Latin-1", "", "/\xe9:/bin", "/x:/\ufffd:/bin", "/x:/\xe9:/bin"},
	} {
		env := proc.EnvOf(append(strings.Fields(c.variables), "PATH="+c.inherited)...)
		added := fill(env, export{"PATH": &c.wanted, "JAVA_HOME": new("/tools/java")}, nil)
		scratch.Equal(t, c.title, string(added["PATH"]), c.want)
	}
}

func TestOnlyWhatIsMissingIsFilledIn(t *testing.T) {
	value := new("new")
	wanted := export{"SET": value, "EMPTY": value, "GONE": nil, "a;b": value, "OLDPWD": value, "NEW": value}
	added := fill(proc.EnvOf("SET=own", "EMPTY=", "GONE=own"), wanted, nil)
	scratch.Equal(t, "the number of additions", len(added), 1)
	scratch.Equal(t, "NEW", string(added["NEW"]), "new")
}
