// Command compile writes the JSON modules of the current folder as Go data.
package main

import (
	"fmt"
	"go/format"
	"log"
	"os"
	"reflect"
	"strings"

	"github.com/agentsh/agentsh/modules/internal/source"
)

const layout = `// Code generated from the JSON files by "go generate"; DO NOT EDIT.

package modules

import "github.com/agentsh/agentsh/internal/rules"

const compiledChecksum = %#x

var compiled = %s
`

func main() {
	log.SetFlags(0)
	folder := os.DirFS(".")
	modules, err := source.Parse(folder)
	if err != nil {
		log.Fatal(err)
	}
	code, err := format.Source(fmt.Appendf(nil, layout, source.Checksum(folder), literal(reflect.ValueOf(modules))))
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile("compiled.go", code, 0o644); err != nil {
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
