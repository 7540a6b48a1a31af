package places

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

// StartupAndConfig returns the few small files, other than the agents' own, whose loss hurts most.
func (d Dirs) StartupAndConfig() (paths []string) {
	if d.Home == "" {
		return nil
	}
	in := func(dir string, names ...string) {
		for _, name := range names {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	in(d.Home, ".profile", ".bashrc", ".bash_profile", ".bash_login", ".bash_aliases", ".gitconfig", ".ssh/config")
	zsh := []string{".zshenv", ".zprofile", ".zshrc", ".zlogin"}
	in(d.Home, zsh...)
	if dir := d.env.Get("ZDOTDIR"); filepath.IsAbs(dir) && dir != d.Home {
		in(dir, zsh...)
	}
	in(filepath.Dir(d.Config), "fish/config.fish", "git/config", "powershell/Microsoft.PowerShell_profile.ps1")
	return paths
}

// Relocated returns the other place of a file of a folder, if a variable such as CODEX_HOME has moved that folder.
func (d Dirs) Relocated(name, folder, variable string) []string {
	if variable == "" {
		return nil
	}
	rest, isInside := strings.CutPrefix(name, folder+"/")
	chosen := d.env.Get(variable)
	if !isInside || !filepath.IsAbs(chosen) || filepath.Clean(chosen) == d.Expand(folder) {
		return nil
	}
	return []string{filepath.Join(chosen, rest)}
}

// MayBeCredential reports whether the file at a real path looks like a key or a credential,
// by its folder, its name, its mode or its first bytes.
func (d Dirs) MayBeCredential(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	isForOwnerAlone := info.Mode()&0o044 == 0 && runtime.GOOS != "windows"
	if isForOwnerAlone || d.holdsCredentials(path) || isNamedLikeCredential(filepath.Base(path)) {
		return true
	}
	const start = 32 << 10
	return holdsSecret(string(files.Head(path, start)))
}

func isNamedLikeCredential(name string) bool {
	const telling = "apikey auth authinfo cookies cred credential credentials creds env envrc htpasswd jks kdbx " +
		"key keys keystore keytab kubeconfig netrc npmrc p12 passwd password passwords pem pfx pgpass ppk pypirc " +
		"secret secrets tfstate tfvars token tokens"
	name = strings.ToLower(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("._- ", r) })
	isTelling := func(word string) bool { return slices.Contains(strings.Fields(telling), word) }
	return strings.HasPrefix(name, "id_") || slices.ContainsFunc(words, isTelling)
}

// IsKernels reports whether a real path lies where the system shows its state and its devices as files.
func IsKernels(path string) bool {
	return slices.ContainsFunc([]string{"/dev", "/proc", "/sys"}, func(dir string) bool { return files.Within(path, dir) })
}
