package proc

import (
	"encoding/binary"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestParseStat(t *testing.T) {
	got, err := parseStat([]byte("42 (a) S 1 (b\n)) R 7 42 9 34816 42 0"))
	if want := (Process{PID: 42, Parent: 7, Session: 9, HasTerminal: true, Name: "a) S 1 (b\n)"}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, bad := range []string{"", "42 (a", "(a) S 1 1 1 0", "42 (a) S 1", "42 (a) S x 1 1 0 0", "42 (a) Z 1 1 1 0 0"} {
		if _, err := parseStat([]byte(bad)); err == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}

func TestParseProcArgs(t *testing.T) {
	exe, args, env, err := parseProcArgs([]byte("\x03\x00\x00\x00/bin/zsh\x00\x00\x00\x00-zsh\x00\x00-c\x00A=b\x00C=d\x00\x00\x00ptr_munge=\x00"))
	if err != nil || exe != "/bin/zsh" || !slices.Equal(args, []string{"-zsh", "", "-c"}) || !slices.Equal(env, []string{"A=b", "C=d"}) {
		t.Errorf("got %q, %q, %q, %v", exe, args, env, err)
	}
}

// record lays values out at the offsets that <sys/proc_info.h> gives.
func record(size int, fields map[int]any) []byte {
	data := make([]byte, size)
	for offset, value := range fields {
		if text, ok := value.(string); ok {
			value = []byte(text)
		}
		if _, err := binary.Encode(data[offset:], binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
	return data
}

func TestTheOtherEndOnMacOS(t *testing.T) {
	type descriptor struct {
		kind int
		info []byte
	}
	pipe := func(own, peer uint64) descriptor {
		return descriptor{xnuPipe, record(184, map[int]any{160: own, 168: peer})}
	}
	socket := func(own, peer uint64, family uint32) descriptor {
		return descriptor{xnuSocket, record(792, map[int]any{160: own, 184: family, 264: peer})}
	}
	vnode := func(mode uint16, inode uint64, rdev uint32, path string) descriptor {
		return descriptor{xnuVnode, record(1200, map[int]any{24: uint32(5), 28: mode, 32: inode, 140: rdev, 176: path})}
	}
	terminal := vnode(0o20620, 1, 16<<24|3, "/dev/ttys003")
	for name, c := range map[string]struct {
		out, held descriptor
		want      bool
	}{
		"a pipe's reading end":  {pipe(1, 2), pipe(2, 1), true},
		"a pipe's writing end":  {pipe(1, 2), pipe(1, 2), false},
		"a socket's peer":       {socket(1, 2, 1), socket(2, 1, 1), true},
		"an internet socket":    {socket(1, 2, 2), socket(2, 1, 2), false},
		"the same file":         {vnode(0o100644, 7, 0, "/a"), vnode(0o100600, 7, 0, "/b"), true},
		"another file":          {vnode(0o100644, 7, 0, "/a"), vnode(0o100644, 8, 0, "/a"), false},
		"the terminal's master": {terminal, vnode(0o20666, 2, 15<<24|3, "/dev/ptmx"), true},
		"another master":        {terminal, vnode(0o20666, 2, 15<<24|4, "/dev/ptmx"), false},
		"the terminal itself":   {terminal, terminal, false},
		"/dev/null":             {vnode(0o20666, 3, 2, "/dev/null"), vnode(0o20666, 3, 2, "/dev/null"), false},
	} {
		out, _, outErr := parseFDInfo(c.out.kind, c.out.info)
		held, master, heldErr := parseFDInfo(c.held.kind, c.held.info)
		if outErr != nil || heldErr != nil || otherEnd(out, held, master) != c.want {
			t.Errorf("%s: %+v and %+v; errors %v, %v", name, out, held, outErr, heldErr)
		}
	}
	list := record(28, map[int]any{0: [2]uint32{3, xnuPipe}, 8: [2]uint32{4, 5}, 16: [2]uint32{9, xnuVnode}})
	if got := parseFDList(list); !slices.Equal(got, []xnuDescriptor{{3, xnuPipe}, {9, xnuVnode}}) {
		t.Errorf("the list is %v", got)
	}
}

func TestShellInvocation(t *testing.T) {
	for line, want := range map[string]Invocation{
		"-zsh":                          {Login: true},
		"bash --init-file x -l":         {Login: true},
		"bash -s a b":                   {},
		"fish -C x --init-command y -l": {Login: true},
		"zsh -o vi +o nomatch":          {},
		"zsh -lic x":                    {Interactive: true, Command: true, Login: true},
		"zsh -c -l x -i":                {Command: true, Login: true},
		"bash --norc -c x":              {Command: true},
		"fish --command=x":              {Command: true},
		"bash -euo pipefail script -i":  {Script: true},
		"sh -- script":                  {Script: true},
	} {
		if got := (&Process{Args: strings.Fields(line)}).ShellInvocation(); got != want {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}

func FuzzParsers(f *testing.F) {
	f.Add([]byte("42 (a b) S 1 1 1 0 0"))
	f.Add([]byte("\xff\xff\xff\xff/bin/node\x00node\x00-r\x00"))
	f.Add([]byte("bun\x00run\x00\x00-m\x00+\x00tty-index:\t3\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := parseStat(data); err == nil && !strings.Contains(string(data), "("+p.Name+")") {
			t.Errorf("the name %q is not in the record", p.Name)
		}
		parseTTYIndex(data)
		for _, d := range parseFDList(data) {
			_, _, _ = parseFDInfo(d.kind, data)
		}
		_, args, _, _ := parseProcArgs(data)
		for _, p := range []Process{{Args: args}, {Args: splitNUL(data)}} {
			p.ShellInvocation()
			if p.FindScript(""); p.Script != "" && !slices.Contains(p.Args[1:], p.Script) {
				t.Errorf("the script %q is not among %q", p.Script, p.Args)
			}
		}
	})
}
