//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// largeFile is one that keeps changing a little. Its name is data.
type largeFile struct {
	// create and update are lines of shell.
	create, update string
	// limit is the most that the store should take, in units of the file.
	limit float64
}

const (
	updates = 20
	// A row is half text and half random digits, and so compresses to under half.
	row = `'customer ' || abs(random() % 99999), hex(randomblob(80)) || printf('%.26c', '-') ||
		' was ordered by telephone, and is to be delivered to the usual address on the next working day'`
	// logLines takes the number of lines.
	logLines = `awk -v seed=$$ 'BEGIN { srand(seed); for (i = 0; i < %d; i++) printf ` +
		`"2026-01-05T10:%%02d:%%02d INFO request=%%08x GET /api/orders/%%d status=200 took=%%dms\n", ` +
		`i / 60 %% 60, i %% 60, rand() * 2^31, rand() * 99999, rand() * 500 }' >>data`
)

var (
	database = largeFile{
		create: `sqlite3 data "create table orders(customer, note); create index by_customer on orders(customer);
			insert into orders select ` + row + ` from generate_series(1, 300000)"`,
		update: `sqlite3 data "update orders set note = hex(randomblob(140))
			where rowid in (select abs(random() % 300000) from generate_series(1, 10));
			insert into orders select ` + row + ` from generate_series(1, 5)"`,
		limit: 1,
	}
	logFile = largeFile{create: fmt.Sprintf(logLines, 600000), update: fmt.Sprintf(logLines, 110), limit: 0.5}
)

// contender is a store, and a way to have it record the project once more.
type contender struct {
	name, folder string
	step         func() cost
}

// compareStores has each store record the same updates. agentsh's step is the agent's command that makes the update.
func (f largeFile) compareStores(w *workshop) {
	if !installed("sqlite3") || !installed("restic") {
		return
	}
	s := w.site("stores")
	s.byPerson(f.create)
	line := "touch data"
	contenders := append([]contender{{"agentsh", s.store(), func() cost { return s.byAgent(line) }}}, s.peers()...)
	var first []float64
	for _, c := range contenders {
		c.step()
		first = append(first, w.spaceOf(c.folder))
	}
	line = f.update
	times := make([][]time.Duration, len(contenders))
	for range updates {
		for i, c := range contenders {
			times[i] = append(times[i], c.step().cpu)
		}
	}
	size := w.spaceOf(s.project + "/data")
	fmt.Printf("  %d updates of %.0f MB, and the median CPU time of a step\n", updates, size/megabyte)
	for i, c := range contenders {
		last := w.spaceOf(c.folder)
		fmt.Printf("  %-14s %4.0f to %4.0f MB, %5.2f of the file  %5d ms\n",
			c.name, first[i]/megabyte, last/megabyte, last/size, median(times[i]).Milliseconds())
	}
	space, cpu := w.spaceOf(s.store())/size, float64(median(times[0]))/float64(median(times[1]))
	fmt.Printf("  agentsh takes %.2f of the file %s, and %.2f of restic's time %s\n",
		space, againstLimit(space, f.limit), cpu, againstLimit(cpu, 1))
	fmt.Printf("  restic with nothing changed: %d ms\n", contenders[1].step().cpu.Milliseconds())
	f.updateWithoutAPause(s)
}

func (s site) peers() []contender {
	restic, shadow := s.path(s.name+"/restic"), s.path(s.name+"/shadow")
	env := s.env(s.name, "RESTIC_REPOSITORY="+restic, "RESTIC_PASSWORD=bench", "GIT_DIR="+shadow, "GIT_WORK_TREE=.")
	run := func(argv ...string) cost { return s.costOf(s.project, env, argv...) }
	run("restic", "init")
	run("git", "init", "-q")
	version := strings.Fields(string(must(s.command(env, "restic", "version").Output())))[1]
	return []contender{
		{"restic " + version, restic, func() cost { return run("restic", "backup", ".") }},
		{"a shadow git", shadow, func() cost { return run("sh", "-c", "git add -A && git write-tree") }},
	}
}

// updateWithoutAPause starts each command while the last one's checkpoint is still being taken.
// It counts the steps that give back the file as their command found it.
func (f largeFile) updateWithoutAPause(s site) {
	var waits []time.Duration
	for range updates {
		start := time.Now()
		cmd := s.command(s.agent, "bash", "-c", "echo $EPOCHREALTIME; cksum <data >>../sums; "+f.update)
		cmd.Dir = s.project
		began := must(time.ParseDuration(strings.TrimSpace(string(must(cmd.Output()))) + "s"))
		waits = append(waits, time.Unix(0, 0).Add(began).Sub(start))
	}
	awaitOrphans()
	inProject := func(argv ...string) []byte {
		cmd := s.command(s.person, argv...)
		cmd.Dir = s.project
		out, _ := cmd.Output() // a step that lacks the file is only counted
		return out
	}
	var log struct{ Steps []struct{ ID string } }
	check(json.Unmarshal(inProject("agentsh", "log", "--json", "-n", fmt.Sprint(updates)), &log))
	sums := slices.Collect(strings.Lines(string(must(os.ReadFile(s.path(s.name + "/sums"))))))
	whole := 0
	for i, step := range log.Steps {
		const export = `agentsh rewind "@$0" ./data --to ../old >/dev/null; cksum <../old/data; rm -r ../old`
		if string(inProject("sh", "-c", export, step.ID)) == sums[updates-1-i] {
			whole++
		}
	}
	fmt.Printf("  with no pause, %d of %d steps have the file; a command waits %d ms, and at most %d\n",
		whole, updates, median(waits).Milliseconds(), slices.Max(waits).Milliseconds())
}
