// Command compile writes the JSON modules of the current folder as Go data.
// With -check it only reports, by its exit code, whether that data is current.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"go/format"
	"log"
	"os"
	"reflect"
	"strings"

	"github.com/agentsh/agentsh/internal/detect/rules"
)

const layout = `// Code generated from the JSON files by "go generate"; DO NOT EDIT.

package modules

import "github.com/agentsh/agentsh/internal/detect/rules"

const compiledChecksum = %#x

var compiled = %s
`

func main() {
	log.SetFlags(0)
	check := flag.Bool("check", false, "write nothing, and fail if compiled.go is out of date")
	flag.Parse()
	folder := os.DirFS(".")
	modules, err := rules.ParseFolder(folder)
	if err != nil {
		log.Fatal(err)
	}
	code, err := format.Source(fmt.Appendf(nil, layout, rules.Checksum(folder), literal(reflect.ValueOf(modules))))
	if err != nil {
		log.Fatal(err)
	}
	if *check {
		if old, _ := os.ReadFile("compiled.go"); !bytes.Equal(old, code) {
			log.Fatal("compiled.go is out of date; run `go generate ./modules`")
		}
	} else if err := os.WriteFile("compiled.go", code, 0o644); err != nil {
		log.Fatal(err)
	}
}

// literal is %#v without the zero fields.
func literal(v reflect.Value) string {
	var parts []string
	switch {
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			if !value.IsZero() {
				parts = append(parts, field.Name+": "+literal(value))
			}
		}
		return v.Type().String() + "{" + strings.Join(parts, ", ") + "}"
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct:
		for _, item := range v.Seq2() {
			parts = append(parts, strings.TrimPrefix(literal(item), item.Type().String())+",\n")
		}
		return v.Type().String() + "{\n" + strings.Join(parts, "") + "}"
	}
	return fmt.Sprintf("%#v", v.Interface())
}
