// The oracle makes up templates and data from a seed, runs them with Go's own text/template and sprig,
// and prints each case with its result as a line of JSON, for template_comparer to check.
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"text/template"
	"time"
)

// header is the first line.
type header struct {
	Functions []string `json:"functions"`
	// Subjects are the functions that the cases must cover.
	Subjects []string `json:"subjects"`
}

type testCase struct {
	// Subject is the function that the case was built around, if any.
	Subject  string `json:"subject"`
	Template []byte `json:"template"`
	Data     string `json:"data"`
	Option   string `json:"option"`
	result
}

type result struct {
	// Outcome is "text", "parse error", "error" or "clock".
	Outcome string `json:"outcome"`
	// Text is the output or the error's message.
	Text []byte `json:"text"`
}

// errUnfit marks a case that Go cannot be trusted to finish.
var errUnfit = errors.New("unfit case")

type boundedBuffer struct{ bytes.Buffer }

func (b *boundedBuffer) Write(text []byte) (int, error) {
	if b.Len() > 1<<16 {
		return 0, errUnfit
	}
	return b.Buffer.Write(text)
}

// decode gives three members the types that Argo CD's generators give them.
func decode(text string) map[string]any {
	var typed struct {
		Labels   map[string]string
		Segments []string
		Clusters []map[string]any
	}
	var data map[string]any
	if err := errors.Join(json.Unmarshal([]byte(text), &data), json.Unmarshal([]byte(text), &typed)); err != nil {
		log.Fatal(err)
	}
	data["labels"], data["segments"] = typed.Labels, slices.Clip(typed.Segments)
	data["clusters"] = slices.Clip(typed.Clusters)
	return data
}

type runner struct {
	functions template.FuncMap
	readClock bool
}

func (r *runner) run(c testCase) (result, error) {
	// Checking the whole table for each case would take most of the time.
	mentioned := template.FuncMap{}
	for name, function := range r.functions {
		if bytes.Contains(c.Template, []byte(name)) {
			mentioned[name] = function
		}
	}
	parsed, err := template.New("base").Funcs(mentioned).Option(c.Option).Parse(string(c.Template))
	if err != nil {
		return result{"parse error", []byte(err.Error())}, nil
	}
	var output boundedBuffer
	r.readClock = false
	switch err := parsed.Execute(&output, decode(c.Data)); {
	case errors.Is(err, errUnfit):
		return result{}, err
	case r.readClock:
		return result{Outcome: "clock"}, nil
	case err != nil && strings.Contains(err.Error(), "exceeded maximum template depth"):
		return result{}, errUnfit
	case err != nil:
		return result{"error", []byte(err.Error())}, nil
	}
	return result{"text", output.Bytes()}, nil
}

func main() {
	seed := flag.Uint64("seed", 1, "the same seed gives the same cases")
	count := flag.Int("count", 1000, "how many cases to print")
	flag.Parse()
	time.Local = time.FixedZone("UTC", 0)

	r := &runner{}
	r.functions = r.guarded(argoFunctions())
	g := newGenerator(rand.New(rand.NewPCG(*seed, 0)), r.functions)
	out := bufio.NewWriter(os.Stdout)
	lines := json.NewEncoder(out)
	err := lines.Encode(header{slices.Sorted(maps.Keys(g.signatures)), g.subjects})
	for printed, made := 0, 0; printed < *count && err == nil; made++ {
		c := g.testCase(made)
		var unfit error
		if c.result, unfit = r.run(c); unfit == nil {
			err = lines.Encode(c)
			printed++
		}
	}
	if err := errors.Join(err, out.Flush()); err != nil {
		log.Fatal(err)
	}
}
