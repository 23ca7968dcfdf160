package main

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"
	"github.com/gosimple/slug"
	"sigs.k8s.io/yaml"
)

var notInNames = regexp.MustCompile(`[^a-z0-9.-]`)

func normalize(name string) string {
	name = notInNames.ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), 253)], "-.")
}

func slugify(arguments ...any) string {
	if len(arguments) == 0 {
		return ""
	}
	slug.MaxLength, slug.EnableSmartTruncate = 50, true
	if len(arguments) > 1 {
		slug.MaxLength = arguments[0].(int)
	}
	if len(arguments) > 2 {
		slug.EnableSmartTruncate = arguments[1].(bool)
	}
	return slug.Make(normalize(arguments[len(arguments)-1].(string)))
}

func unmarshal[T any](text string, into T) (T, error) {
	err := yaml.Unmarshal([]byte(text), &into)
	return into, err
}

// argoFunctions is the table that Argo CD offers, built on the same libraries at the same versions.
// Go's order for keys and values is random, so here they are sorted.
func argoFunctions() template.FuncMap {
	functions := sprig.TxtFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(functions, name)
	}
	maps.Copy(functions, template.FuncMap{
		"normalize":     normalize,
		"slugify":       slugify,
		"fromYaml":      func(text string) (map[string]any, error) { return unmarshal(text, map[string]any{}) },
		"fromYamlArray": func(text string) ([]any, error) { return unmarshal(text, []any{}) },
		"toYaml": func(value any) (string, error) {
			text, err := yaml.Marshal(value)
			return strings.TrimSuffix(string(text), "\n"), err
		},
		"keys": func(dicts ...map[string]any) []string {
			keys := []string{}
			for _, dict := range dicts {
				keys = append(keys, slices.Sorted(maps.Keys(dict))...)
			}
			return keys
		},
		"values": func(dict map[string]any) []any {
			values := []any{}
			for _, key := range slices.Sorted(maps.Keys(dict)) {
				values = append(values, dict[key])
			}
			return values
		},
	})
	return functions
}

// runToRun names the functions whose results differ from run to run.
var runToRun = regexp.MustCompile(`^(ago|now|bcrypt|htpasswd|encryptAES|shuffle|uuidv4|rand[A-Z].*|gen[A-Z].*)$`)

// collectMaps adds the addresses of the maps in a value, and panics on a cycle, which Go cannot print.
func collectMaps(value any, depth int, found map[uintptr]int) {
	if depth > 50 {
		panic(errUnfit)
	}
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Map:
		found[v.Pointer()]++
		for _, member := range v.Seq2() {
			collectMaps(member.Interface(), depth+1, found)
		}
	case reflect.Slice:
		for _, item := range v.Seq2() {
			collectMaps(item.Interface(), depth+1, found)
		}
	}
}

// guarded wraps the functions that can read the clock, exhaust memory, close a cycle, or depend on the
// order of a map.
func (r *runner) guarded(functions template.FuncMap) template.FuncMap {
	wrap := func(names string, before func(arguments []any)) {
		for name := range strings.FieldsSeq(names) {
			inner := reflect.ValueOf(functions[name])
			functions[name] = reflect.MakeFunc(inner.Type(), func(values []reflect.Value) []reflect.Value {
				var arguments []any
				for _, value := range values {
					arguments = append(arguments, value.Interface())
				}
				before(arguments)
				if inner.Type().IsVariadic() {
					return inner.CallSlice(values)
				}
				return inner.Call(values)
			}).Interface()
		}
	}
	clockUnlessTime := func(index int) func([]any) {
		return func(arguments []any) {
			switch arguments[index].(type) {
			case time.Time, int, int64:
			default:
				r.readClock = true
			}
		}
	}
	wrap("date dateInZone date_in_zone", clockUnlessTime(1))
	wrap("htmlDate htmlDateInZone", clockUnlessTime(0))
	wrap("durationRound", func(arguments []any) {
		_, isTime := arguments[0].(time.Time)
		r.readClock = r.readClock || isTime
	})
	for name := range functions {
		if runToRun.MatchString(name) {
			wrap(name, func([]any) { panic(errUnfit) })
		}
	}
	wrap("repeat indent nindent until untilStep seq chunk", func(arguments []any) {
		for _, argument := range arguments {
			counts, _ := argument.([]int)
			if count, ok := argument.(int); ok {
				counts = []int{count}
			}
			if slices.ContainsFunc(counts, func(count int) bool { return count < -300 || count > 300 }) {
				panic(errUnfit)
			}
		}
	})
	wrap("set", func(arguments []any) {
		found := map[uintptr]int{}
		if collectMaps(arguments[2], 0, found); found[reflect.ValueOf(arguments[0]).Pointer()] > 0 {
			panic(errUnfit)
		}
	})
	wrap("merge mustMerge mergeOverwrite mustMergeOverwrite", func(arguments []any) {
		found := map[uintptr]int{}
		collectMaps(arguments, 0, found)
		if delete(found, 0); len(found) > 0 && slices.Max(slices.Collect(maps.Values(found))) > 1 {
			panic(errUnfit)
		}
	})
	return functions
}
