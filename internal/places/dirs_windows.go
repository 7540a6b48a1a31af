package places

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"

	"github.com/agentsh/agentsh/internal/detect/proc"
)

// withSystemFolders answers for each variable that is no path with its counterpart on Windows.
func withSystemFolders(env proc.Env) proc.Env {
	counterparts := map[string]string{"HOME": "USERPROFILE", "XDG_CONFIG_HOME": "APPDATA", "XDG_STATE_HOME": "LOCALAPPDATA", "TMPDIR": "TEMP"}
	return func(name string) (string, bool) {
		if other := counterparts[name]; other != "" && !filepath.IsAbs(env.Get(name)) {
			return env(other)
		}
		return env(name)
	}
}

// Documents is the user's folder of documents, which OneDrive may have moved. Under
// another USERPROFILE, as in a test, it is the one in there.
func (d Dirs) Documents() string {
	profile := cmp.Or(d.env.Get("USERPROFILE"), d.Home)
	own, _ := windows.GetCurrentProcessToken().GetUserProfileDirectory()
	if path, err := windows.KnownFolderPath(windows.FOLDERID_Documents, 0); err == nil && strings.EqualFold(profile, own) {
		return path
	}
	return filepath.Join(profile, "Documents")
}

// knownFolders are the user's standard folders, wherever they have been moved to.
func knownFolders() []string {
	list := []string{os.Getenv("OneDrive")}
	for _, id := range []*windows.KNOWNFOLDERID{
		windows.FOLDERID_Profile, windows.FOLDERID_Desktop, windows.FOLDERID_Documents, windows.FOLDERID_Downloads, windows.FOLDERID_Music,
		windows.FOLDERID_Pictures, windows.FOLDERID_Videos, windows.FOLDERID_Favorites, windows.FOLDERID_RoamingAppData, windows.FOLDERID_LocalAppData,
	} {
		path, _ := windows.KnownFolderPath(id, 0)
		list = append(list, path)
	}
	return list
}
