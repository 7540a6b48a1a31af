package patch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// text has so many lines, each made from its number.
func text(count int, line func(int) string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(line(i) + "\n")
	}
	return all.String()
}

func TestOnlyChangedLinesCount(t *testing.T) {
	const large = 200_000
	repeating := func(i int) string { return "abc"[i%3:][:1] }
	code := func(name string) func(int) string {
		return func(i int) string { return []string{fmt.Sprint(name, i), "}", ""}[i%3] }
	}
	changeEach := func(nth int, line func(int) string) func(int) string {
		return func(i int) string {
			if i%nth == 1 {
				return "changed"
			}
			return line(i)
		}
	}
	body, block := text(3000, code("body")), text(600, code("block"))
	for _, c := range []struct{ name, old, new, want string }{
		{"two among repeating lines", text(900, repeating), text(900, changeEach(897, repeating)), "+2 -2"},
		{"two in a large file", text(large, repeating), text(large, changeEach(large-5, repeating)), "+2 -2"},
		{"many in a large file", text(large, repeating), text(large, changeEach(100, repeating)), "+2000 -2000"},
		{"long insertions at both ends", body, block + body + block, "+1200 -0"},
		{"a moved block", block + body, body + block, "+600 -600"},
		{"a rewrite", text(large, code("old")), text(large, code("new")), "+66667 -66667"},
		{"a new file", "", body, "+3000 -0"},
	} {
		var f FileChange
		f.write("100644", "100644", []byte(c.old), []byte(c.new))
		scratch.Equal(t, c.name, fmt.Sprintf("+%d -%d", f.Added, f.Removed), c.want)
	}
}

func TestHunksAreInTheUnifiedFormat(t *testing.T) {
	c := compare([]byte("1\n2\n3\n4\n5\n6\n7\n8\n9\nend"), []byte("one\n2\n3\n4\n5\n6\n7\n8\n9\nend\n"))
	const want = "@@ -1,4 +1,4 @@\n-1\n+one\n 2\n 3\n 4\n" +
		"@@ -7,4 +7,4 @@\n 7\n 8\n 9\n-end\n\\ No newline at end of file\n+end\n"
	scratch.Equal(t, "the hunks", string(c.appendHunks(nil, c.edits())), want)
}

func TestGitAppliesThePatchOfRandomEdits(t *testing.T) {
	h := scratch.New(t, "")
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 6))
		variety := 2 << random.IntN(12)
		some := func(most int) string {
			return text(random.IntN(most), func(int) string { return fmt.Sprint(random.IntN(variety)) })
		}
		old := some(2000) + strings.Repeat("no newline", random.IntN(2))
		lines := slices.Collect(strings.Lines(old))
		for range random.IntN(80) {
			at := random.IntN(len(lines) + 1)
			lines = slices.Replace(lines, at, min(at+random.IntN(20), len(lines)), some(1+random.IntN(120)))
		}
		now := strings.Join(lines, "") + "last"
		var f FileChange
		f.Path = "file"
		f.write("100644", "100644", []byte(old), []byte(now))
		h.Write("file", old)
		h.Write("patch", string(f.Text))
		h.Sh("git apply patch")
		scratch.Equal(t, fmt.Sprint("whether the file is right with seed ", seed), h.Read("file") == now, true)
	}
}
