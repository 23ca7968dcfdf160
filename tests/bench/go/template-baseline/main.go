// Command template-baseline renders an Application for each row of parameters the way Argo CD v3.5.1 does:
// for every string of every row it clones a template that holds sprig's functions, parses and executes.
//
//	template-baseline INPUT OUTPUT
//
// INPUT holds {"template": ..., "rows": [...]}. The Applications go to OUTPUT, and the time that rendering
// alone took to standard output. Argo CD walks a struct, so it also parses every field that is not set;
// leaving those out here errs in the baseline's favour.
package main

import (
	"encoding/json"
	"log"
	"os"
	"strings"
	"syscall"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"

	"appset-guard.io/tests/bench/internal/must"
)

var base = template.New("base").Funcs(sprig.GenericFuncMap())

func renderText(text string, row map[string]any) string {
	var out strings.Builder
	must.Do(must.Get(must.Get(base.Clone()).Option("missingkey=error").Parse(text)).Execute(&out, row))
	return out.String()
}

// render copies a value, with its strings rendered. Keys are too where they are the user's own.
func render(value any, row map[string]any, ownKeys bool) any {
	switch value := value.(type) {
	case string:
		return renderText(value, row)
	case []any:
		items := make([]any, len(value))
		for index, item := range value {
			items[index] = render(item, row, false)
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(value))
		for key, member := range value {
			rendered := render(member, row, key == "labels" || key == "annotations")
			if ownKeys {
				key = renderText(key, row)
			}
			members[key] = rendered
		}
		return members
	}
	return value
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	must.Do(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: template-baseline INPUT OUTPUT")
	}
	var input struct {
		Template any
		Rows     []map[string]any
	}
	must.Do(json.Unmarshal(must.Get(os.ReadFile(os.Args[1])), &input))

	began, cpuBegan := time.Now(), cpuTime()
	applications := make([]any, len(input.Rows))
	for index, row := range input.Rows {
		applications[index] = render(input.Template, row, false)
	}
	wall, cpu := time.Since(began), cpuTime()-cpuBegan

	must.Do(os.WriteFile(os.Args[2], must.Get(json.Marshal(applications)), 0o644))
	timing := map[string]any{"applications": len(applications), "cpu": cpu.Seconds(), "wall": wall.Seconds()}
	must.Do(json.NewEncoder(os.Stdout).Encode(timing))
}
